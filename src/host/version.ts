import { readFileSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import type { Context } from './types.ts'

/** From the program that was started: npm's `dsh` is inside the package, and the 0.1.5 wheel's is beside it. */
const MANIFESTS = ['../../package.json', '../node_modules/@deepseek-ai/dsh/package.json']

/** For people to read. Code tests for features instead. */
export function dshVersion(ctx: Context): string | undefined {
  const anchor = () => (ctx.get('profileContext') as { installAnchor: string }).installAnchor
  const nearProgram = MANIFESTS.map((path) => () => join(realpathSync(process.argv[1] ?? ''), path))
  return [anchor, ...nearProgram].map(versionAt).find(Boolean)
}

function versionAt(manifest: () => string): string | undefined {
  try {
    const { name, version } = JSON.parse(readFileSync(manifest(), 'utf8'))
    return name.startsWith('@deepseek-ai/dsh') ? version : undefined
  } catch {
    return undefined
  }
}

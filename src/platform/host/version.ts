import { readFileSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { orUndefined } from '../../wire/failure.ts'
import type { Context } from './types.ts'

/** For people to read. Code tests for features instead. */
export function dshVersion(ctx: Context): string | undefined {
  const program = process.argv[1] ?? ''
  const manifests = [
    () => (ctx.get('profileContext') as { installAnchor: string }).installAnchor,
    () => join(realpathSync(program), '..', '..', 'package.json'),
    // The 0.1.5 wheel starts beside the package, in an embedded file system where `realpath` fails.
    () => join(program, '..', 'node_modules', '@deepseek-ai', 'dsh', 'package.json'),
  ]
  return manifests.map((manifest) => orUndefined(() => versionAt(manifest()))).find(Boolean)
}

function versionAt(manifest: string): string | undefined {
  const { name, version } = JSON.parse(readFileSync(manifest, 'utf8'))
  return name.startsWith('@deepseek-ai/dsh') ? version : undefined
}

import { readFileSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import type { Context } from './types.ts'

/** For people to read. Code tests for features instead. */
export function dshVersion(ctx: Context): string | undefined {
  try {
    const anchor = (ctx.get('profileContext') as { installAnchor?: string } | undefined)?.installAnchor
    const manifest = anchor ?? join(realpathSync(process.argv[1] ?? ''), '..', '..', 'package.json')
    const { name, version } = JSON.parse(readFileSync(manifest, 'utf8'))
    return name.startsWith('@deepseek-ai/dsh') ? version : undefined
  } catch {
    return undefined
  }
}

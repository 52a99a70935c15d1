import { closeSync, openSync, readSync, statSync } from 'node:fs'
import { pathFolders } from '../../system/environment.ts'
import { runProcess } from '../../system/process.ts'
import { executablesIn, pinnedExecutable } from '../candidates.ts'
import { isExecutable, loopxEnv } from '../launcher.ts'
import { LAUNCHER_MARK } from '../launcher-scripts.ts'
import { type CallContext, neutralDir, PROBE_TIMEOUT_MS } from '../python/interpreter.ts'
import type { External } from '../receipt.ts'
import { acceptsLoopx, requirementFor } from '../versions.ts'

export function stampOf(path: string): string | undefined {
  const stats = isExecutable(path) ? statSync(path) : undefined
  return stats?.isFile() ? `${stats.size}:${stats.mtimeMs}` : undefined
}

function isOurLauncher(path: string): boolean {
  const head = Buffer.alloc(256)
  const descriptor = openSync(path, 'r')
  try {
    readSync(descriptor, head)
    return head.includes(LAUNCHER_MARK)
  } finally {
    closeSync(descriptor)
  }
}

/** The user's own LoopX, if we accept its version. `note` hears why one was passed over. */
export async function findExternal(
  context: CallContext,
  note: (text: string) => void,
  loopxVersion?: string,
): Promise<External | undefined> {
  const { env, signal } = context
  const pin = pinnedExecutable(env.LOOPX_BIN, env)
  const name = pin === undefined ? 'The loopx on PATH' : 'LOOPX_BIN'
  for (const path of pin === undefined ? executablesIn(pathFolders(env), 'loopx') : [pin]) {
    const stamp = stampOf(path)
    if (stamp && isOurLauncher(path)) continue
    // A wrapper that leads back to our launcher would make the launcher run itself for ever.
    const probeEnv = { ...loopxEnv(env), DSH_LOOPX_PROBE: '1' }
    const options = { label: 'LoopX', cwd: neutralDir(), env: probeEnv, timeoutMs: PROBE_TIMEOUT_MS, signal }
    const result = stamp ? await runProcess(path, ['--version'], options).catch(() => undefined) : undefined
    signal?.throwIfAborted()
    const version = /^loopx (\d[\w.+]{0,40})\s*$/m.exec(result?.stdout ?? '')?.[1]
    if (stamp && version && acceptsLoopx(version, loopxVersion)) return { kind: 'external', version, path, stamp }
    note(
      `${name} is not used: ${version ? `it is ${version}, not ${requirementFor(loopxVersion)}` : 'it does not run'}.`,
    )
  }
  return undefined
}

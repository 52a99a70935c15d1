import { existsSync, realpathSync } from 'node:fs'
import type { Env } from '../system/environment.ts'
import { stampOf } from './install/external.ts'
import { generationIntact } from './install/integrity.ts'
import { type Depth, filesMatch } from './install/manifest.ts'
import { isExecutable, launcherInPlace } from './launcher.ts'
import { runtimeDir, skillsDir } from './paths.ts'
import { type Receipt, readReceiptSync } from './receipt.ts'
import { acceptsLoopx, atLeast, MIN_NODE } from './versions.ts'

export function pinsOf(env: Env): Receipt['pins'] {
  return { python: env.PYTHON_BIN?.trim() ?? '', loopx: env.LOOPX_BIN?.trim() ?? '' }
}

/**
 * The receipt, if all that it names is in place. Starts no process and writes nothing.
 * The quick check reads synchronously: in a starting DSH, each awaited read would queue behind all of DSH's own work.
 */
export async function healthyReceipt(env: Env, depth: Depth, loopxVersion?: string): Promise<Receipt | undefined> {
  const root = runtimeDir(env)
  const receipt = readReceiptSync(root)
  if (!receipt?.skills) return undefined
  const { pins, python, node, loopx, skills } = receipt
  const wanted = pinsOf(env)
  const healthy =
    pins.python === wanted.python &&
    pins.loopx === wanted.loopx &&
    isExecutable(python.path) &&
    (!python.target || python.target === realpathSync(python.path)) &&
    existsSync(node.path) &&
    atLeast(node.version, MIN_NODE) &&
    acceptsLoopx(loopx.version, loopxVersion) &&
    launcherInPlace(root, receipt) &&
    (await filesMatch(skillsDir(env), skills, depth)) &&
    (loopx.kind === 'external' ? stampOf(loopx.path) === loopx.stamp : await generationIntact(root, loopx, depth))
  return healthy ? receipt : undefined
}

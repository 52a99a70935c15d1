import { existsSync } from 'node:fs'
import { copyFile, mkdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Failure } from '../shared/failure.ts'
import { namesIn } from './files.ts'
import { sha256 } from './manifest.ts'
import { notOnOffer } from './pip.ts'
import type { Managed } from './receipt.ts'
import { acceptsLoopx, newestFirst } from './versions.ts'

export interface Wheel {
  name: string
  version: string
}

function wheelsIn(folder: string): Wheel[] {
  return namesIn(folder).flatMap((name) => {
    const version = /^loopx-(\d[\w.+]*)-[\w.-]+\.whl$/i.exec(name)?.[1]
    return version ? [{ name, version }] : []
  })
}

/** The newest LoopX wheel in `folder` that we accept. `where` names the folder in a failure. */
export function bestWheel(folder: string, where: string): Wheel {
  const wheels = wheelsIn(folder)
  const [best] = wheels.filter(({ version }) => acceptsLoopx(version)).sort((a, b) => newestFirst(a.version, b.version))
  if (best) return best
  throw notOnOffer(
    where,
    wheels.map(({ version }) => version),
  )
}

export async function copyFromWheelhouse(wheelhouse: string, folder: string): Promise<Wheel> {
  if (!existsSync(wheelhouse)) {
    const hint = 'Create it and run /loopx-init, or correct LOOPX_WHEELHOUSE or the wheelhouse setting.'
    throw new Failure('wheelhouse_missing', 'The wheelhouse folder does not exist.', hint)
  }
  const wheel = bestWheel(wheelhouse, 'the wheelhouse')
  await copyWheel(wheel, wheelhouse, folder)
  return wheel
}

/** The wheel that `installed` was built from, if we still have it whole. */
export async function copyKept(root: string, installed: Managed, folder: string): Promise<Wheel | undefined> {
  const wheel = { name: installed.wheel.name, version: installed.version }
  const kept = join(root, 'wheels')
  const data = await readFile(join(kept, wheel.name)).catch(() => undefined)
  if (!data || sha256(data) !== installed.wheel.sha256) return undefined
  await copyWheel(wheel, kept, folder)
  return wheel
}

async function copyWheel({ name }: Wheel, from: string, to: string): Promise<void> {
  await mkdir(to, { recursive: true })
  await copyFile(join(from, name), join(to, name))
}

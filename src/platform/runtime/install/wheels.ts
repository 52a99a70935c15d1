import { existsSync } from 'node:fs'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Failure, type Hint } from '../../../wire/failure.ts'
import { decodeText, namesIn } from '../../system/files.ts'
import { sha256 } from '../../system/hash.ts'
import type { KeptFile, Managed } from '../receipt.ts'
import { acceptsLoopx, isPrerelease, newestFirst, requirementFor } from '../versions.ts'
import { notOnOffer } from './failures.ts'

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

/** The newest LoopX wheel in `folder` that we accept; like pip, a pre-release last. `where` names the folder. */
export function bestWheel(folder: string, where: string, pin?: string): Wheel {
  const wheels = wheelsIn(folder).sort((a, b) => newestFirst(a.version, b.version))
  const accepted = wheels.filter(({ version }) => acceptsLoopx(version, pin))
  const best = accepted.find(({ version }) => !isPrerelease(version)) ?? accepted[0]
  if (best) return best
  throw notOnOffer(where, wheels.map(({ version }) => version).reverse(), requirementFor(pin))
}

export function requireWheelhouse(wheelhouse: string): void {
  if (existsSync(wheelhouse)) return
  const hint: Hint = ({ retry }) => `Create it and run ${retry}, or correct LOOPX_WHEELHOUSE or the wheelhouse setting.`
  throw new Failure('wheelhouse_missing', 'The wheelhouse folder does not exist.', hint)
}

/** Copies a wheel. If its folder has a `SHA256SUMS`, the bytes that are copied must be listed there. */
export async function copyChecked(name: string, from: string, to: string): Promise<KeptFile> {
  const sums = join(from, 'SHA256SUMS')
  const [data, listing] = await Promise.all([readFile(join(from, name)), existsSync(sums) && readFile(sums)]).catch(
    (error: NodeJS.ErrnoException) => {
      const hint: Hint = ({ retry }) => `Make its files readable, then run ${retry}.`
      throw new Failure('wheelhouse_unreadable', `Cannot read ${name} or its checksum (${error.code}).`, hint)
    },
  )
  const hash = sha256(data)
  if (listing) {
    const text = decodeText(listing, 'SHA256SUMS', (line) => line.replace(/^\s*#.*|.*[/\\]/, ''))
    const lines = [...text.matchAll(/^\s*([\da-f]{64})\s+\*?(?:.*[/\\])?(.+?)\s*$/gim)]
    const listed = lines.find((line) => line[2] === name)?.[1]?.toLowerCase()
    if (listed !== hash) {
      const message = `${name} ${listed ? 'does not match' : 'is not listed in'} the wheelhouse's SHA256SUMS.`
      const hint: Hint = ({ retry }) => `Copy or bundle the wheelhouse again, then run ${retry}.`
      throw new Failure('checksum_mismatch', message, hint)
    }
  }
  await mkdir(to, { recursive: true })
  await writeFile(join(to, name), data)
  return { name, sha256: hash }
}

/** The wheels in `folder` of the packages, other than LoopX, that were installed into `site`. */
export function dependencyWheels(site: string, folder: string): string[] {
  const key = (name: string): string => name.toLowerCase().split('-', 2).join('-').replaceAll('.', '_')
  const installed = namesIn(site).flatMap((name) => /^(?!loopx-)(.+)\.dist-info$/i.exec(name)?.[1] ?? [])
  return namesIn(folder).filter((name) => name.endsWith('.whl') && installed.map(key).includes(key(name)))
}

export const keptFiles = ({ wheel, dependencies = [] }: Managed): KeptFile[] => [wheel, ...dependencies]

/** Whether we still have, whole, every wheel that `installed` was built from. */
export async function wheelsKept(root: string, installed: Managed): Promise<boolean> {
  for (const { name, sha256: hash } of keptFiles(installed)) {
    const data = await readFile(join(root, 'wheels', name)).catch(() => undefined)
    if (!data || sha256(data) !== hash) return false
  }
  return true
}

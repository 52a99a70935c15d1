import * as pep440 from '@renovatebot/pep440'
import { Failure } from '../../wire/failure.ts'

/** The LoopX releases that we accept. */
const LOOPX = { from: '0.5.4', before: '3.0.0' }

export const LOOPX_REQUIREMENT = `loopx>=${LOOPX.from},<${LOOPX.before}`
export const MIN_PYTHON = '3.11'
/** LoopX's floor, which is higher than DSH's. */
export const MIN_NODE = '22.22.3'

/** Whether `version` is in our range and, given a `pin`, is what pip would take for that release. */
export function acceptsLoopx(version: string, pin?: string): boolean {
  if (!pep440.valid(version)) return false
  if (typeof pin === 'string' && !pep440.satisfies(version, `==${pin}`, { prereleases: true })) return false
  // The pre-releases of the first version that we refuse sort below it.
  return pep440.gte(version, LOOPX.from) && pep440.lt(version, `${LOOPX.before}.dev0`)
}

export const isPrerelease = (version: string): boolean => pep440.explain(version)?.is_prerelease ?? false

export const requirementFor = (pin: string | undefined): string => (pin ? `loopx==${pin}` : LOOPX_REQUIREMENT)

/** `loopxVersion` as people type it: padded, quoted, `v2.1.1` or `loopx==2.1.1`. Undefined when blank. */
export function parsePin(typed: string | undefined): string | undefined {
  const pin = typed?.trim().replace(/^["']?(loopx)?\s*(==)?\s*v?|["']$/gi, '')
  if (!typed?.trim()) return undefined
  if (pin && /^[\w.+]{1,40}$/.test(pin) && acceptsLoopx(pin)) return pin
  const message = `loopxVersion is not one version in the range ${LOOPX_REQUIREMENT}.`
  throw new Failure('bad_setting', message, 'Give one such as "2.1.1", or remove the setting.')
}

/** Sorts LoopX's versions. What is no version comes last. */
export function newestFirst(a: string, b: string): number {
  return pep440.compare(pep440.valid(b) ?? '0', pep440.valid(a) ?? '0')
}

/** By the release's numbers alone. False for a version that has none. */
export function atLeast(version: string, floor: string): boolean {
  const release = /\d+(\.\d+){0,2}/.exec(version)?.[0]
  return release !== undefined && pep440.gte(release, floor)
}

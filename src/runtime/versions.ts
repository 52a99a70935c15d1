// Function by function: the whole of semver would add to DSH's start.
import coerce from 'semver/functions/coerce.js'
import compare from 'semver/functions/compare.js'
import valid from 'semver/functions/valid.js'
import { Failure } from '../shared/failure.ts'

/** The LoopX releases that we accept. */
const LOOPX = { from: '0.5.4', before: '3.0.0' }

export const LOOPX_REQUIREMENT = `loopx>=${LOOPX.from},<${LOOPX.before}`
export const MIN_PYTHON = '3.11'
/** LoopX's floor, which is higher than DSH's. */
export const MIN_NODE = '22.22.3'

/** A PEP 440 version as semver. Pre-releases sort below their release; post and local parts count for nothing. */
function asSemver(version: string): string | undefined {
  const match =
    /^(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:\.\d+)*((?:a|b|rc|\.dev)\d+)?(?:\.post\d+)?(?:\.dev\d+)?(?:\+.+)?$/.exec(version)
  if (!match) return undefined
  const [, major, minor = 0, patch = 0, pre] = match
  return valid(`${major}.${minor}.${patch}${pre ? `-${pre.replace('.', '')}` : ''}`) ?? undefined
}

/** Whether `version` is in our range and, given a `pin`, is that release. */
export function acceptsLoopx(version: string, pin?: string): boolean {
  const parsed = asSemver(version)
  if (parsed === undefined || (typeof pin === 'string' && parsed !== asSemver(pin))) return false
  return compare(parsed, LOOPX.from) >= 0 && compare(parsed, `${LOOPX.before}-0`) < 0
}

export const requirementFor = (pin: string | undefined): string => (pin ? `loopx==${pin}` : LOOPX_REQUIREMENT)

/** `loopxVersion` as people type it: padded, quoted, `v2.1.1` or `loopx==2.1.1`. Undefined when blank. */
export function parsePin(typed: string | undefined): string | undefined {
  const pin = typed?.trim().replace(/^["']?(loopx)?\s*(==)?\s*v?|["']$/gi, '')
  if (!typed?.trim()) return undefined
  if (pin && /^[\w.+]{1,40}$/.test(pin) && acceptsLoopx(pin)) return pin
  const message = `loopxVersion is not one version in the range ${LOOPX_REQUIREMENT}.`
  throw new Failure('bad_setting', message, 'Give one such as "2.1.1", or remove the setting.')
}

/** Sorts versions that `acceptsLoopx` passed. */
export function newestFirst(a: string, b: string): number {
  return compare(asSemver(b) ?? '0.0.0', asSemver(a) ?? '0.0.0')
}

/** By the release's numbers alone. False for a version that has none. */
export function atLeast(version: string, floor: string): boolean {
  const [have, needed] = [coerce(version), coerce(floor)]
  return !!have && !!needed && compare(have, needed) >= 0
}

import semver from 'semver'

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
  return semver.valid(`${major}.${minor}.${patch}${pre ? `-${pre.replace('.', '')}` : ''}`) ?? undefined
}

export function acceptsLoopx(version: string): boolean {
  const parsed = asSemver(version)
  return parsed !== undefined && semver.gte(parsed, LOOPX.from) && semver.lt(parsed, `${LOOPX.before}-0`)
}

/** Sorts versions that `acceptsLoopx` passed. */
export function newestFirst(a: string, b: string): number {
  return semver.rcompare(asSemver(a) ?? '0.0.0', asSemver(b) ?? '0.0.0')
}

export function atLeast(version: string, floor: string): boolean {
  return semver.satisfies(version, `>=${floor}`, { includePrerelease: true })
}

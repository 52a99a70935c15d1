// Which DSH meets which LoopX. Releases are named as their registries name them, oldest first.
export const DSH_RELEASES = ['0.1.0-rc.8', '0.1.5rc1', '0.2.1rc2']
export const OLDEST_DSH = DSH_RELEASES[0] as string
export const NEWEST_DSH = DSH_RELEASES.at(-1) as string
export const OLDEST_LOOPX = '0.5.4'
export const NEWEST_LOOPX = '2.1.1'

export interface Cell {
  dsh: string
  loopx: string
}

export const CELLS: Cell[] = [NEWEST_LOOPX, OLDEST_LOOPX].flatMap((loopx) =>
  DSH_RELEASES.map((dsh) => ({ dsh, loopx })),
)

/** PyPI's `0.2.1rc2` is what DSH itself calls `0.2.1-rc.2`. */
export const asSemver = (release: string): string => release.replace(/(\d)rc(\d+)$/, '$1-rc.$2')

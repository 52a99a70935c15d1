// The yardstick of a goal: the tests, fixtures, snapshots, their configuration and the scripts behind the check.
import { git, type Repository } from '../../../platform/git/git.ts'
import type { Span } from '../../../platform/git/turns.ts'
import { type Edit, editsIn } from '../../../platform/git/versions.ts'
import { isGenerated, isRunnerConfig, isTest, isTestMaterial, replacesRunner, resolveIn } from './paths.ts'

export interface Yardstick {
  /** What the second run puts back; `before` absent means that the file is removed. Empty: no second run is needed. */
  putBack: Edit[]
  /** Whether those are tests, fixtures and snapshots alone, with no configuration or script. */
  onlyTests: boolean
  /** A script that the check runs was there at the start and has changed. A first `test` script or target is no change. */
  scriptChanged: boolean
  /** Whether the project had any test at the start, in a file of its own or inside a source file. */
  hadTests: boolean
  /** Changed source files that hold tests, and those of them in which test lines were removed or the tests disabled. */
  inline: { kept: string[]; weakened: string[] }
  /** For a path that the checkpoints leave out, such as .npmrc or an ignored conftest.py: whether it is of the yardstick's kind. */
  covers(path: string): boolean
}

export async function findYardstick(
  repository: Repository,
  span: Span,
  check: { command: string; folder: string },
): Promise<Yardstick> {
  const [edits = []] = await editsIn(repository, [span])
  const atStart = (await git(repository, ['ls-tree', '-r', '-z', '--name-only', span.before])).split('\0')
  const named = new Set(check.command.split(/\s+/).map((word) => resolveIn(check.folder, word)))
  const isConfig = (path: string): boolean => isRunnerConfig(path) || replacesRunner(path, ['', check.folder])
  const isScript = (path: string): boolean => named.has(path) && path.endsWith('.sh')
  const isOfKind = (path: string): boolean => isConfig(path) || isScript(path) || isTestMaterial(path)
  const putBack = edits
    .filter(({ path, before }) => isOfKind(path) && (before || !named.has(path)))
    .map(({ path, before, after }) => ({ path, before, after }))
  return {
    putBack,
    onlyTests: !putBack.some(({ path }) => isConfig(path) || isScript(path)),
    scriptChanged: putBack.some(({ path }) => isScript(path)),
    hadTests: atStart.some(isTest),
    inline: { kept: [], weakened: [] },
    covers: (path) => isOfKind(path) && !isGenerated(path),
  }
}

// The yardstick of a goal: the tests, fixtures, snapshots, their configuration and the scripts behind the check.

import { isUnder, soundsLikeCheck } from '../../../goal/file-names.ts'
import { foldersOf, type Repository } from '../../../platform/git/git.ts'
import type { Span } from '../../../platform/git/turns.ts'
import { type Edit, editsIn, MODES, storeBlob } from '../../../platform/git/versions.ts'
import { filesWithInlineTests, readInlineChanges } from './inline.ts'
import { setupFilesIn } from './mentions.ts'
import { followCheck } from './reach.ts'
import { coversLeftOut, type Kind, newTestsThatStay, reversalOf, type Survey } from './reversals.ts'
import { readEnds } from './tree.ts'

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

/** `check.folder` is text, like the command: the way from the project's root, which is ''. */
export async function findYardstick(
  repository: Repository,
  span: Span,
  check: { command: string; folder: string },
): Promise<Yardstick> {
  const [traced = []] = await editsIn(repository, [span])
  const edits = traced.map(({ path, before, after }): Edit => ({ path, before, after })).filter(changesContent)
  const ends = await readEnds(repository, span.before, edits)
  const [atStart, atEnd] = [await followCheck(ends.start, check), await followCheck(ends.end, check)]

  const folders = [...atStart.folders]
  const isInReach = (path: string): boolean => folders.some((folder) => isUnder(folder, path))
  const testFiles = [...ends.oldTests, ...[...atStart.tests].filter((path) => ends.start.has(path))]
  const oldTests = testFiles.some(isInReach)
    ? testFiles
    : [...testFiles, ...(await filesWithInlineTests(repository, span.before))]
  const setupFiles = await setupFilesIn(ends.start)
  const survey: Survey = { ...ends, atStart, atEnd, setupFiles, oldTests, guardsOldTests: oldTests.some(isInReach) }

  const staying = await newTestsThatStay(survey, edits)
  const reversals: { edit: Edit; kind: Kind }[] = []
  for (const edit of edits.filter(({ path }) => !staying.has(path))) {
    const reversal = await reversalOf(survey, edit)
    if (!reversal) continue
    const blob = reversal.text === undefined ? undefined : await storeText(repository, reversal.text)
    reversals.push({ kind: reversal.kind, edit: blob ? { ...edit, before: { mode: MODES.file, blob } } : edit })
  }
  const putBack = reversals.map(({ edit }) => edit)
  // Such as `node verify.js`. A shell script more often starts the tests than holds them.
  const hadJudge = [...atStart.programs].some(
    (path) => ends.start.has(path) && soundsLikeCheck(path) && /\.(?:py|[cm]?[jt]s|rb)$/.test(path),
  )
  return {
    putBack: [...inTheWayOf(putBack, edits), ...putBack],
    onlyTests: reversals.every(({ kind }) => kind === 'test'),
    scriptChanged: reversals.some(({ kind }) => kind === 'script'),
    hadTests: oldTests.length > 0 || hadJudge,
    inline: await readInlineChanges(repository, edits),
    covers: (path) => coversLeftOut(survey, path),
  }
}

/** Making a script executable changes nothing that it says. */
function changesContent({ before, after }: Edit): boolean {
  return before?.blob !== after?.blob || (before?.mode === MODES.link) !== (after?.mode === MODES.link)
}

const storeText = (repository: Repository, text: string): Promise<string> =>
  storeBlob(repository, Buffer.from(text).toString('latin1'))

/** A file or link that stands where a folder of tests was, and a folder that stands where a test was. */
function inTheWayOf(putBack: readonly Edit[], edits: readonly Edit[]): Edit[] {
  const listed = new Set(putBack.map(({ path }) => path))
  const files = new Set(putBack.flatMap(({ path, before }) => (before ? path : [])))
  const folders = new Set([...files].flatMap(foldersOf))
  return edits.filter(
    ({ path, before }) =>
      !before && !listed.has(path) && (folders.has(path) || foldersOf(path).some((folder) => files.has(folder))),
  )
}

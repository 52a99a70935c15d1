// What has to be taken back to reach a target: the edits of the goal's turns since then, and of earlier undos.

import type { Stats } from 'node:fs'
import { utimes } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import type { Repository } from '../../platform/git/git.ts'
import { LIST_FILE, type Series } from '../../platform/git/series.ts'
import { readLeftOutList } from '../../platform/git/snapshot.ts'
import { type RecordedTurn, turnsIn } from '../../platform/git/turns.ts'
import { Edit, editsIn, type TracedEdit } from '../../platform/git/versions.ts'
import { namesIn, parseJson, readText, replaceFile } from '../../platform/system/files.ts'
import type { UndoTarget } from '../../wire/undo/wire.ts'

export interface GoalPast {
  turns: readonly RecordedTurn[]
  undos: readonly LoggedUndo[]
}

export interface Step extends TracedEdit {
  /** Why it cannot be taken at its word. */
  doubt?: 'not_recorded' | 'cut_turn' | 'maybe_not_made' | undefined
  arrival?: Arrival | undefined
}

/** The oldest first. */
export async function stepsSince(
  repository: Repository,
  { turns, undos }: GoalPast,
  target: UndoTarget,
): Promise<Step[]> {
  if (target.to === 'redo') return lastStandingUndo(undos).flatMap(stepsOfUndo)
  const since = turns.slice(target.to === 'turn' ? target.turn - 1 : 0)
  const edits = await editsIn(repository, since)
  const arrivals = new Map<string, Arrival>()
  const steps: Step[][] = []
  for (const [index, turn] of since.entries()) {
    const own = edits[index] ?? []
    const wasLeftOut = await readLeftOutList(repository, turn.leftOut)
    const arrived = arrivalsInTurn(turn.time, own, arrivals)
    const ofTurn = turn.cut && !target.withCutTurns ? 'cut_turn' : undefined
    const doubtOf = ({ before, path }: Edit): Step['doubt'] => (!before && wasLeftOut(path) ? 'not_recorded' : ofTurn)
    steps.push(traceMoves(own).map((edit, at) => ({ ...edit, doubt: doubtOf(edit), arrival: arrived[at] })))
    steps.push(undos.filter(({ afterTurn }) => afterTurn === turn.number).flatMap(stepsOfUndo))
  }
  return steps.flat()
}

function stepsOfUndo({ edits, state }: LoggedUndo): Step[] {
  return traceMoves(edits).map((edit) => ({ ...edit, doubt: state === 'begun' ? 'maybe_not_made' : undefined }))
}

/** Git sees no rename where a file is moved over another, or where its old name is used again. */
function traceMoves(edits: readonly TracedEdit[]): TracedEdit[] {
  const givers = new Map(edits.map(({ path, before }) => [before?.blob, path]))
  return edits.map((edit) => ({ ...edit, from: (edit.after && givers.get(edit.after.blob)) ?? edit.from }))
}

/** For a goal with no turn running. One that a crash cut is closed now, so that no later checkpoint blames it for an undo. */
export async function readPast(series: Series): Promise<GoalPast> {
  await series.settled()
  const last = (await series.list()).at(-1)
  if (last?.side === 'before') await series.take(last.turn, 'after', { late: true })
  return { turns: turnsIn(await series.list()), undos: await readUndos(series.repository) }
}

// A goal's undos, beside its checkpoints: `undos/<number>.json`. Each is written before it touches a file.

const LoggedUndo = z.object({
  version: z.literal(1),
  number: z.int(),
  kind: z.enum(['undo', 'redo']),
  time: z.number(),
  /** How many turns the goal had had. */
  afterTurn: z.int(),
  /** While it is `begun`, any of its edits may or may not have been made. A `partial` one lists those that were. */
  state: z.enum(['begun', 'partial', 'done']),
  edits: z.array(Edit),
})
export type LoggedUndo = z.infer<typeof LoggedUndo>

const folderOf = ({ gitDir }: Repository): string => join(gitDir, 'undos')

function numbersIn(repository: Repository): number[] {
  const names = namesIn(folderOf(repository)).filter((name) => /^\d+\.json$/.test(name))
  return names.map((name) => Number.parseInt(name, 10)).sort((a, b) => a - b)
}

export const nextUndoNumber = (repository: Repository): number => (numbersIn(repository).at(-1) ?? 0) + 1

/** The oldest first. */
async function readUndos(repository: Repository): Promise<LoggedUndo[]> {
  const texts = await Promise.all(
    numbersIn(repository).map((number) => readText(join(folderOf(repository), `${number}.json`))),
  )
  return texts.flatMap((text) => parseJson(LoggedUndo, text) ?? [])
}

export async function writeUndo(repository: Repository, undo: LoggedUndo): Promise<void> {
  await replaceFile(join(folderOf(repository), `${undo.number}.json`), JSON.stringify(undo), 0o600)
  // Pruning goes by this time, and the checkpoints may now hold the only copy of the goal's work.
  await utimes(join(repository.gitDir, LIST_FILE), new Date(), new Date())
}

/** The last undo that has not been taken back, after any unfinished tries that led to it. */
export function lastStandingUndo(undos: readonly LoggedUndo[]): LoggedUndo[] {
  const standing: LoggedUndo[][] = []
  const effective = undos.filter(({ edits }) => edits.length > 0)
  for (const [index, undo] of effective.entries()) {
    const previous = effective[index - 1]
    const finishesPrevious =
      previous?.kind === 'undo' && previous.state !== 'done' && previous.afterTurn === undo.afterTurn
    if (undo.kind === 'undo') standing.push([...((finishesPrevious && standing.pop()) || []), undo])
    else if (undo.state === 'done') standing.pop()
  }
  return standing.at(-1) ?? []
}

// A turn may move a file in from a place that no checkpoint holds. It then looks like the turn's work, but is the only copy.

/** The coarsest file systems keep times to two seconds. */
export const CLOCK_SLACK_MS = 2000

/** How content that no checkpoint had came to be in the project. */
interface Arrival {
  /** When that turn began. */
  time: number
  /** `beside_deletion`: as a new file, which may be a recorded one that was renamed and edited. */
  as: 'new_file' | 'beside_deletion' | 'replacement'
}

/** One for each edit; undefined where the content is that of a recorded file. `known` follows it from turn to turn. */
function arrivalsInTurn(time: number, edits: readonly Edit[], known: Map<string, Arrival>): (Arrival | undefined)[] {
  const replaced = new Set(edits.map(({ before }) => before?.blob))
  const asNew = edits.some(({ after }) => !after) ? 'beside_deletion' : 'new_file'
  return edits.map(({ before, after }) => {
    if (!after || after.blob === before?.blob) return undefined
    if (replaced.has(after.blob)) return known.get(after.blob)
    const arrival: Arrival = { time, as: before ? 'replacement' : asNew }
    known.set(after.blob, arrival)
    return arrival
  })
}

/** A file that is older than the turn that brought it was not written by that turn. */
export function wasMovedIn(
  { birthtimeMs, mtimeMs, ctimeMs }: Pick<Stats, 'birthtimeMs' | 'mtimeMs' | 'ctimeMs'>,
  { time, as }: Arrival,
): boolean {
  const isOlder = (ms: number): boolean => ms < time - CLOCK_SLACK_MS
  // Zero where the file system does not keep it.
  if (!isOlder(birthtimeMs || mtimeMs)) return false
  if (as === 'new_file') return true
  // A move renews ctime. Where that is old too, the clock of a file server is behind ours.
  return isOlder(mtimeMs) && (as === 'beside_deletion' || !isOlder(ctimeMs))
}

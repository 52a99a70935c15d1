// What has to be taken back to reach a target: the edits of the goal's turns since then, and of earlier undos.
import type { Repository } from '../../platform/git/git.ts'
import { readLeftOutList } from '../../platform/git/left-out-list.ts'
import type { RecordedTurn } from '../../platform/git/turns.ts'
import { editsIn, type TracedEdit } from '../../platform/git/versions.ts'
import type { UndoTarget } from '../../wire/undo/wire.ts'
import { type LoggedUndo, lastStandingUndo } from './log.ts'
import { type Arrival, Arrivals } from './moved-in.ts'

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
  const arrivals = new Arrivals()
  const steps: Step[][] = []
  for (const [index, turn] of since.entries()) {
    const cut = turn.cut && !target.withCutTurns
    steps.push(await stepsOfTurn(repository, { ...turn, cut }, edits[index] ?? [], arrivals))
    steps.push(undos.filter(({ afterTurn }) => afterTurn === turn.number).flatMap(stepsOfUndo))
  }
  return steps.flat()
}

async function stepsOfTurn(
  repository: Repository,
  turn: RecordedTurn,
  edits: readonly TracedEdit[],
  arrivals: Arrivals,
): Promise<Step[]> {
  const wasLeftOut = await readLeftOutList(repository, turn.leftOut)
  const arrived = arrivals.inTurn(turn.time, edits)
  const doubt = turn.cut ? 'cut_turn' : undefined
  return traceMoves(edits).map((edit, index) => ({
    ...edit,
    doubt: !edit.before && wasLeftOut(edit.path) ? 'not_recorded' : doubt,
    arrival: arrived[index],
  }))
}

function stepsOfUndo({ edits, state }: LoggedUndo): Step[] {
  return traceMoves(edits).map((edit) => ({ ...edit, doubt: state === 'begun' ? 'maybe_not_made' : undefined }))
}

/** Git sees no rename where a file is moved over another, or where its old name is used again. */
function traceMoves(edits: readonly TracedEdit[]): TracedEdit[] {
  const givers = new Map(edits.map(({ path, before }) => [before?.blob, path]))
  return edits.map((edit) => ({ ...edit, from: (edit.after && givers.get(edit.after.blob)) ?? edit.from }))
}

// What has to be taken back to reach a target: the edits of the goal's spans since then, and of earlier undos.

import type { LeftOutChange } from '../../platform/git/checkpoint-list.ts'
import { isCoveredBy, type Repository } from '../../platform/git/git.ts'
import { readLeftOutNames } from '../../platform/git/left-out.ts'
import { editsWithPermissions, type RecordedPermissions, readPermissions } from '../../platform/git/permissions.ts'
import { currentBranch } from '../../platform/git/project-git.ts'
import type { Series } from '../../platform/git/series.ts'
import { netLeftOutChanges } from '../../platform/git/stamps.ts'
import { type RecordedSpan, type RecordedTurn, turnsIn, turnsSince } from '../../platform/git/turns.ts'
import { type LoggedUndo, readUndos } from '../../platform/git/undo-log.ts'
import type { TracedEdit } from '../../platform/git/versions.ts'
import type { UndoTarget } from '../../wire/undo/wire.ts'
import { type Arrival, arrivalsInSpan, branchesOf, holdersOfLostContent } from './doubts.ts'

export interface GoalPast {
  turns: readonly RecordedTurn[]
  undos: readonly LoggedUndo[]
  /** The project's, now. */
  branch: string | undefined
}

export interface Step extends TracedEdit {
  /** Why it cannot be taken at its word. */
  doubt?: 'not_recorded' | 'only_copy' | 'other_branch' | 'cut_turn' | 'maybe_not_made' | undefined
  arrival?: Arrival | undefined
  mayBePersons?: boolean
  /** Those of the project before it, for the folders that it removed. */
  earlier: RecordedPermissions
}

/** The project at the target. */
export interface Origin {
  commit: string
  leftOut: ReadonlySet<string> | undefined
}

export interface Way {
  /** The oldest first. */
  steps: Step[]
  origin: Origin | undefined
  /** What the goal did to files that no checkpoint has. */
  leftOut: LeftOutChange[]
}

/** For a goal with nothing running. A span that a crash cut is closed now, so that no later checkpoint blames it for an undo. */
export async function readPast(series: Series): Promise<GoalPast> {
  const { repository } = series
  await series.closeCut()
  const [turns, undos] = [turnsIn(await series.list()), await readUndos(repository)]
  return { turns, undos, branch: await currentBranch(repository.project) }
}

/** The branch that the work to take back is on, if none of it is on the present one. */
export function otherBranchOf(past: GoalPast, target: UndoTarget): string | undefined {
  const branches =
    target.to === 'redo'
      ? lastStandingUndo(past.undos).map(({ branch }) => branch)
      : branchesOf(turnsSince(past.turns, target).flatMap(({ spans }) => spans))
  return branches.some((branch) => isOn(past, branch)) ? undefined : branches.at(-1)
}

const isOn = (past: GoalPast, branch: string | undefined): boolean => !branch || !past.branch || branch === past.branch

export async function wayBack(repository: Repository, past: GoalPast, target: UndoTarget): Promise<Way> {
  const turns = turnsSince(past.turns, target)
  const spans = turns.flatMap((turn) => turn.spans)
  const undos =
    target.to === 'redo'
      ? lastStandingUndo(past.undos)
      : past.undos.filter(({ afterTurn, branch }) => afterTurn >= (turns[0]?.number ?? 0) && isOn(past, branch))
  const commits = [...spans.map(({ before }) => before), ...undos.flatMap(({ commit }) => commit ?? [])]
  const permissionsAt = await readPermissions(repository, commits)
  const ofSpans = await stepsOfSpans(repository, past, spans, target.to !== 'redo' && target.all === true)
  const inOrder = [
    ...spans.map(({ number, opening, before }, index) => ({
      turn: number,
      time: opening.time,
      steps: (ofSpans[index] ?? []).map((step) => ({ ...step, earlier: permissionsAt(before) })),
    })),
    ...undos.map((undo) => ({
      turn: undo.afterTurn,
      time: undo.time,
      steps: stepsOfUndo(undo, permissionsAt(undo.commit ?? '')),
    })),
  ].sort((a, b) => a.turn - b.turn || a.time - b.time)
  const commit = spans[0]?.before ?? undos[0]?.commit
  return {
    steps: inOrder.flatMap(({ steps }): Step[] => steps),
    origin: commit ? { commit, leftOut: await readLeftOutNames(repository, spans[0]?.opening.leftOut) } : undefined,
    leftOut: netLeftOutChanges(spans.flatMap(({ closing }) => closing.leftOutChanges ?? [])),
  }
}

/** With `all`, the person has said to take back what may be theirs, or an only copy. */
async function stepsOfSpans(
  repository: Repository,
  past: GoalPast,
  spans: readonly RecordedSpan[],
  all: boolean,
): Promise<Omit<Step, 'earlier'>[][]> {
  const edits = await editsWithPermissions(repository, spans)
  const branches = branchesOf(spans)
  const mayHoldLost = holdersOfLostContent(past.turns.flatMap((turn) => turn.spans))
  const arrivals = new Map<string, Arrival>()
  /** Under whichever names they have had since. */
  const onlyCopies = new Set<string | undefined>()
  const steps: Omit<Step, 'earlier'>[][] = []
  for (const [index, span] of spans.entries()) {
    const { opening, closing } = span
    const own = traceMoves(edits[index] ?? [])
    const leftOut = await readLeftOutNames(repository, opening.leftOut)
    const arrived = arrivalsInSpan(opening.time, own, arrivals)
    const sure = new Set([...(closing.byTool ?? []), ...(closing.byName ?? [])])
    const suspects = own.filter((edit) => !all && (mayHoldLost(span, edit) || onlyCopies.has(edit.from)))
    for (const { path } of suspects) onlyCopies.add(path)
    const doubtOf = ({ path, before }: TracedEdit): Step['doubt'] =>
      firstThatHolds({
        other_branch: !isOn(past, branches[index]),
        not_recorded: !before && (!leftOut || isCoveredBy(leftOut, path)),
        only_copy: onlyCopies.has(path),
        cut_turn: closing.late === true && !all,
      })
    steps.push(
      own.map((edit, at) => ({
        ...edit,
        doubt: doubtOf(edit),
        arrival: arrived[at],
        mayBePersons: !sure.has(edit.path),
      })),
    )
  }
  return steps
}

const firstThatHolds = <K extends string>(facts: Record<K, boolean>): K | undefined =>
  (Object.keys(facts) as K[]).find((name) => facts[name])

function stepsOfUndo({ edits, state }: LoggedUndo, earlier: RecordedPermissions): Step[] {
  const doubt = state === 'begun' ? 'maybe_not_made' : undefined
  return traceMoves(edits).map((edit) => ({ ...edit, doubt, earlier }))
}

/** Git sees no rename where a file is moved over another, or where its old name is used again. */
function traceMoves(edits: readonly TracedEdit[]): TracedEdit[] {
  const files = edits.filter(({ path }) => !path.endsWith('/'))
  const givers = new Map(files.map(({ path, before }) => [before?.blob, path]))
  const giverOf = ({ path, after }: TracedEdit): string | undefined =>
    after && !path.endsWith('/') ? givers.get(after.blob) : undefined
  return edits.map((edit) => ({ ...edit, from: giverOf(edit) ?? edit.from }))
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

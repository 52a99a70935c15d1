import type { Progress } from '../../goal/events.ts'
import type { GoalKeeper } from '../../goal/keeper.ts'
import { actionOf, writesFile } from '../../platform/host/loop/tool-calls.ts'
import { isShortWay } from '../../platform/loopx/short-way.ts'
import { sha256 } from '../../platform/system/hash.ts'
import type { EndedTurn } from '../../turns/history.ts'
import { handedBackAt } from '../../turns/stop.ts'
import { hasPlanMoved, type TodoCounts } from '../../wire/report/report.ts'
import { withoutCounter } from '../../wire/sameness.ts'
import { timeless } from '../../wire/text.ts'

const FOOTPRINTS_KEPT = 20
const FOOTPRINT_CHARS = 12
const TURN_ID = /\bdsh-[\da-f]{12}\b/g

const NO_TODOS: TodoCounts = { done: 0, total: 0 }

interface TurnRecorder {
  /** What the checkpoints say of a turn, and with `untilNow` of the time since. `blind`: it may have worked where they do not look. */
  changesOf(
    keeper: GoalKeeper,
    turn: EndedTurn,
    untilNow: boolean,
  ): Promise<{ footprint: string } | { footprint: undefined; blind: boolean }>
}

/** What bounds the turns that the person did not type. */
export interface Pacing {
  /** `maxAutomaticTurns` is 0 for no cap. */
  limits: { maxIdleTurns: number; maxAutomaticTurns: number; maxJobWaitMs: number; answerTimeoutMs: number }
  recorder: TurnRecorder
  /** When each of a conversation's running background jobs was started. */
  runningJobs(id: string): number[]
}

export function hasReachedCap({ conversation }: GoalKeeper, { limits: { maxAutomaticTurns } }: Pacing): boolean {
  const { automaticSeqs, wokenSeqs } = conversation.history
  const turns = [...automaticSeqs, ...wokenSeqs].filter((seq) => seq > handedBackAt(conversation)).length
  return maxAutomaticTurns > 0 && turns >= maxAutomaticTurns
}

/** Resolves with how many turns in a row made none. `untilNow` takes in what the last turn's subagents and jobs have done. */
export async function noteProgress(
  keeper: GoalKeeper,
  { todos = NO_TODOS, untilNow = false }: { todos?: TodoCounts | undefined; untilNow?: boolean },
  { recorder, runningJobs }: Pacing,
  signal: AbortSignal,
): Promise<number> {
  const { id, history } = keeper.conversation
  await pinProposedCheck(keeper)
  const before = await progressBefore(keeper, todos)
  const leftJob = runningJobs(id).some((startedAt) => history.last && startedAt >= history.last.start.time)
  const traceOf = (turn: EndedTurn): Promise<string | undefined> =>
    footprintOf(keeper, turn, { recorder, leftJob, untilNow })
  return countIdleTurns(keeper, { before, todos }, traceOf, signal)
}

/** Only with the first plan: later the agent could choose a check to suit what it has done. */
export async function pinProposedCheck(keeper: GoalKeeper): Promise<void> {
  const { loopx, progress } = keeper.goal ?? {}
  const isFirstPlan = loopx && isShortWay(loopx) && !progress?.total
  const command = isFirstPlan && (await keeper.reader.plan(loopx)).check
  if (command && !keeper.goal?.check) keeper.record(keeper.goal, { type: 'check', command, by: 'agent' })
}

/** Where the goal stood at the last decision, or else at its birth: the typed turn may have done todos already. */
async function progressBefore({ goal, reader }: GoalKeeper, now: TodoCounts): Promise<Progress> {
  if (goal?.progress) return goal.progress
  // LoopX keeps time in whole seconds.
  const since = Math.floor((goal?.startedAt ?? Date.now()) / 1000) * 1000
  const todos = now.done > 0 && goal?.loopx ? (await reader.plan(goal.loopx)).todos : []
  const doneSince = todos.filter(({ state, completedAt = 0 }) => state === 'done' && completedAt >= since).length
  return { judgedSeq: -1, idleTurns: 0, footprints: [], ...now, done: Math.max(0, now.done - doneSince) }
}

/** Judges each turn once, and keeps the count in the goal's record. */
async function countIdleTurns(
  keeper: GoalKeeper,
  { before, todos }: { before: Progress; todos: TodoCounts },
  traceOf: (turn: EndedTurn) => Promise<string | undefined>,
  signal: AbortSignal,
): Promise<number> {
  const { history, journal } = keeper.conversation
  const { last } = history
  const judgedSeq = history.latest.seq
  const handedBack = handedBackAt(keeper.conversation)
  const todosMoved = hasPlanMoved(before, todos)
  let idleTurns = todosMoved || handedBack >= before.judgedSeq ? 0 : before.idleTurns
  let seen = before.footprints

  if (!todosMoved && last && !last.typed && last.end.seq > before.judgedSeq && last.start.seq > handedBack) {
    const footprint = (await traceOf(last))?.slice(0, FOOTPRINT_CHARS)
    if (footprint && !seen.includes(footprint)) {
      idleTurns = 0
      seen = [...seen, footprint].slice(-FOOTPRINTS_KEPT)
    } else if (hadItsChance(last)) idleTurns += 1
  }
  signal.throwIfAborted()
  for (let done = before.done; done < todos.done; done += 1) journal.record('todo_done')
  keeper.record(keeper.goal, { type: 'progress', judgedSeq, idleTurns, footprints: seen, ...todos })
  return idleTurns
}

/** What the turn did to the files; or, where the checkpoints cannot tell, as for a job that still runs, which calls it made. */
async function footprintOf(
  keeper: GoalKeeper,
  turn: EndedTurn,
  { recorder, leftJob, untilNow }: { recorder: TurnRecorder; leftJob: boolean; untilNow: boolean },
): Promise<string | undefined> {
  if (turn.calls.length === 0 && !turn.outcomeUnknown) return undefined
  const changes = await recorder.changesOf(keeper, turn, untilNow)
  if (changes.footprint !== undefined) return changes.footprint
  // An edit that no checkpoint shows went to a file that they leave out.
  const telling = turn.calls.filter((call) => (changes.blind || leftJob ? call.ok : writesFile(call)))
  const actions = new Set(
    telling.map((call) => withoutCounter(timeless(actionOf(call)).replace(TURN_ID, ''), '', false)),
  )
  return actions.size > 0 ? sha256([...actions].sort().join('\n')) : undefined
}

/** Not a turn that only heard of a job's or a subagent's end, one that an outage or a crash cut short, one that the watchdog counts, or a quiet poll of a LoopX monitor. */
function hadItsChance({ ending, calls, automatic, goalRound }: EndedTurn): boolean {
  const onlyListened = automatic === undefined && !goalRound && calls.length === 0
  if (onlyListened || calls.some(({ ok, args }) => ok && args.includes('monitor-poll'))) return false
  return ending.kind === 'ended-by-us'
    ? ending.cause === 'too-many-steps'
    : ending.kind === 'completed' || ending.kind === 'max-tokens'
}

import type { Progress } from '../../goal/events.ts'
import type { GoalKeeper } from '../../goal/keeper.ts'
import { actionOf, writesFile } from '../../platform/host/loop/tool-calls.ts'
import type { Pair } from '../../platform/loopx/ask.ts'
import { sha256 } from '../../platform/system/hash.ts'
import type { EndedTurn } from '../../turns/history.ts'
import { handedBackAt } from '../../turns/stop.ts'
import { hasPlanMoved, type TodoCounts } from '../../wire/report/report.ts'
import { timeless } from '../../wire/text.ts'

const FOOTPRINTS_KEPT = 20
const FOOTPRINT_CHARS = 12
const TURN_ID = /\bdsh-[\da-f]{12}\b/g

export interface TurnRecorder {
  /** What the checkpoints say of a turn. `blind`: it may have worked where they do not look. */
  changesOf(
    keeper: GoalKeeper,
    turn: EndedTurn,
  ): Promise<{ footprint: string } | { footprint: undefined; blind: boolean }>
}

/** Where the goal stood at the last decision, or else at its birth: the typed turn may have done todos already. */
export async function progressBefore({ goal, reader }: GoalKeeper, pair: Pair, now: TodoCounts): Promise<Progress> {
  if (goal?.progress) return goal.progress
  // LoopX keeps time in whole seconds.
  const since = Math.floor((goal?.startedAt ?? Date.now()) / 1000) * 1000
  const todos = now.done > 0 ? (await reader.plan(pair)).todos : []
  const doneSince = todos.filter(({ state, completedAt = 0 }) => state === 'done' && completedAt >= since).length
  return { judgedSeq: -1, idleTurns: 0, footprints: [], ...now, done: Math.max(0, now.done - doneSince) }
}

/** How many automatic turns in a row showed no progress. Judges each turn once, and keeps the count in the goal's record. */
export async function countIdleTurns(
  keeper: GoalKeeper,
  { before, todos, leftJob }: { before: Progress; todos: TodoCounts; leftJob: boolean },
  recorder: TurnRecorder,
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
    const footprint = (await footprintOf(keeper, last, { recorder, leftJob }))?.slice(0, FOOTPRINT_CHARS)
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
  { recorder, leftJob }: { recorder: TurnRecorder; leftJob: boolean },
): Promise<string | undefined> {
  if (turn.calls.length === 0 && !turn.outcomeUnknown) return undefined
  const changes = await recorder.changesOf(keeper, turn)
  if (changes.footprint !== undefined) return changes.footprint
  // An edit that no checkpoint shows went to a file that they leave out.
  const telling = turn.calls.filter((call) => (changes.blind || leftJob ? call.ok : writesFile(call)))
  const actions = new Set(telling.map((call) => timeless(actionOf(call)).replace(TURN_ID, '')))
  return actions.size > 0 ? sha256([...actions].sort().join('\n')) : undefined
}

/** Not a turn that DSH started, one that an outage or a crash cut short, one that the watchdog counts, or a quiet poll of a LoopX monitor. */
function hadItsChance({ ending, calls, automatic }: EndedTurn): boolean {
  if (automatic === undefined || calls.some(({ ok, args }) => ok && args.includes('monitor-poll'))) return false
  return ending.kind === 'ended-by-us'
    ? ending.cause === 'too-many-steps'
    : ending.kind === 'completed' || ending.kind === 'max-tokens'
}

import { actionOf, writesFile } from '../../platform/host/loop/calls.ts'
import type { GoalReader } from '../../platform/loopx/reader.ts'
import type { Pair, TodoCounts } from '../../platform/loopx/types.ts'
import { sha256 } from '../../platform/system/hash.ts'
import { goalStanding } from '../../turns/goal-span.ts'
import type { EndedTurn } from '../../turns/history.ts'
import type { Marks } from '../../turns/journal-file.ts'
import type { Subject } from '../../turns/proposals.ts'
import { handedBackAt } from '../../turns/stop.ts'
import { timeless } from '../../wire/text.ts'
import type { Recorder } from './recorder.ts'

const FOOTPRINTS_KEPT = 20
const FOOTPRINT_CHARS = 12
const TURN_ID = /\bdsh-[\da-f]{12}\b/g

type Progress = NonNullable<Marks['progress']>

/** Where the goal stood at the last decision. */
export async function progressBefore(
  subject: Subject,
  reader: GoalReader,
  pair: Pair,
  now: TodoCounts,
): Promise<Progress> {
  const { history, journal } = subject
  const { progress } = journal.marks
  if (!progress) return progressAtRequest(subject, reader, pair, now)
  // LoopX's own way puts a new task in the folder's finished goal. To the person it is a new one.
  const newTask = history.settingUp && goalStanding(subject) === 'done' && now.total > progress.total
  if (newTask) journal.amendGoal({ request: history.request })
  return progress
}

/** For a goal that is seen for the first time: the typed turn may have done todos already. */
async function progressAtRequest(
  { journal }: Subject,
  reader: GoalReader,
  pair: Pair,
  now: TodoCounts,
): Promise<Progress> {
  // LoopX keeps time in whole seconds.
  const since = Math.floor((journal.goal?.request?.time ?? Date.now()) / 1000) * 1000
  const todos = now.done > 0 ? (await reader.plan(pair)).todos : []
  const doneSince = todos.filter(({ state, completedAt = 0 }) => state === 'done' && completedAt >= since).length
  return { judgedSeq: -1, idleTurns: 0, files: '', done: Math.max(0, now.done - doneSince), total: now.total }
}

/** How many automatic turns in a row showed no progress. Judges each turn once, and keeps the count in the journal. */
export async function countIdleTurns(
  subject: Subject,
  { before, todos, leftJob }: { before: Progress; todos: TodoCounts; leftJob: boolean },
  recorder: Recorder,
  signal: AbortSignal,
): Promise<number> {
  const { history, journal } = subject
  const { last } = history
  const judgedSeq = history.latest.seq
  const handedBack = handedBackAt(subject)
  const todosMoved = todos.done !== before.done || todos.total !== before.total
  let idleTurns = todosMoved || handedBack >= before.judgedSeq ? 0 : before.idleTurns
  let seen = before.files.split(' ').filter(Boolean)

  if (!todosMoved && last && !last.typed && last.end.seq > before.judgedSeq && last.start.seq > handedBack) {
    const footprint = (await footprintOf(subject, last, { recorder, leftJob }))?.slice(0, FOOTPRINT_CHARS)
    if (footprint && !seen.includes(footprint)) {
      idleTurns = 0
      seen = [...seen, footprint].slice(-FOOTPRINTS_KEPT)
    } else if (hadItsChance(last)) idleTurns += 1
  }
  signal.throwIfAborted()
  for (let done = before.done; done < todos.done; done += 1) journal.record('todo_done')
  journal.mark({ progress: { judgedSeq, idleTurns, files: seen.join(' '), done: todos.done, total: todos.total } })
  return idleTurns
}

/** What the turn did to the files; or, where the checkpoints cannot tell, as for a job that still runs, which calls it made. */
async function footprintOf(
  subject: Subject,
  turn: EndedTurn,
  { recorder, leftJob }: { recorder: Recorder; leftJob: boolean },
): Promise<string | undefined> {
  if (turn.calls.length === 0 && !turn.outcomeUnknown) return undefined
  const changes = await recorder.changesOf(subject, turn)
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

// Ends a turn once LoopX has its outcome, which saves the request in which the model would only say so.
import type { GoalKeeper } from '../../goal/keeper.ts'
import type { Goals } from '../../goal/service.ts'
import { concludeTurns } from '../../platform/host/loop/tool-calls.ts'
import type { Context } from '../../platform/host/types.ts'
import { type Pair, samePair } from '../../platform/loopx/ask.ts'
import { isFinished, isUnfinished, nextTodo, type Plan } from '../../platform/loopx/plan.ts'
import type { GoalReader } from '../../platform/loopx/reader.ts'
import { isShortWay } from '../../platform/loopx/short-way.ts'
import type { History, Turn } from '../../turns/history.ts'

export function endRecordedTurns(ctx: Context, goals: Goals): void {
  /** The reader keeps no failure, so each further step of these would wait for LoopX again. */
  const failedIn = new WeakSet<Turn>()
  concludeTurns(ctx, async ({ id }) => {
    // A subagent has no keeper.
    const keeper = goals.keeperOf(id)
    const turn = keeper?.conversation.history.open
    if (!keeper?.inGoalTurn || !turn || failedIn.has(turn)) return undefined
    return watchStep(keeper).catch(() => {
      failedIn.add(turn)
      return undefined
    })
  })
}

/** The reader starts no process while LoopX's files stay as they are, and the Driver needs the same answers next. */
async function watchStep(keeper: GoalKeeper): Promise<(() => Promise<boolean>) | undefined> {
  const { reader, conversation } = keeper
  const restorations = restorationsOf(keeper)
  const endsOn = whatMayEndTurn(conversation.history)
  if (endsOn === 'nothing') return undefined
  const bound = await boundPair(reader)
  const before = endsOn === 'start-or-outcome' && bound && isShortWay(bound) ? await reader.plan(bound) : undefined
  return async () => {
    // A goal that was set up again in this step only looks new.
    if (restorationsOf(keeper) > restorations) return false
    const pair = await boundPair(reader)
    if (!pair || !isShortWay(pair)) return false
    if (!bound || !samePair(bound, pair)) return !isFinished(await reader.plan(pair))
    return before !== undefined && recordsOutcome(before, await reader.plan(pair))
  }
}

const restorationsOf = ({ goal }: GoalKeeper): number =>
  goal?.timeline.filter(({ code }) => code === 'restored').length ?? 0

async function boundPair(reader: GoalReader): Promise<Pair | undefined> {
  const binding = (await reader.mayHaveGoal()) ? await reader.binding() : undefined
  return binding?.status === 'bound' ? binding : undefined
}

/** What the person wrote is answered in words, also by a turn that resumes theirs. `/loopx` is answered by its goal. */
function whatMayEndTurn({ open, said, invoked, settledSeq }: History): 'start-or-outcome' | 'start' | 'nothing' {
  const awaitingAnswer = said.filter(({ seq }) => seq > settledSeq)
  if (awaitingAnswer.length === 0) return open?.automatic === undefined ? 'nothing' : 'start-or-outcome'
  return awaitingAnswer.length === 1 && invoked?.typed && invoked.seq > settledSeq ? 'start' : 'nothing'
}

/** Whether a question was opened, or the todo at hand was done or got a note. The last todo keeps its closing words. */
export function recordsOutcome(before: Plan, after: Plan): boolean {
  if (after.questions.some(({ id, open }) => open && !before.questions.some((known) => known.id === id))) return true
  const was = nextTodo(before, Date.now())
  const todo = after.todos.find(({ id }) => id === was?.id)
  if (!was || !todo) return false
  return todo.state === 'done' ? after.todos.some(isUnfinished) : todo.state === 'open' && todo.note !== was.note
}

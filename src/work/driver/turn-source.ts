// The two kinds of goal, as the Driver sees them: what holds a turn beside LoopX's admission, and what a turn says.

import type { GoalKeeper } from '../../goal/keeper.ts'
import { heartbeatText } from '../../platform/loopx/heartbeat.ts'
import { nextTodo } from '../../platform/loopx/plan.ts'
import { isShortWay } from '../../platform/loopx/short-way.ts'
import type { Admitted, Pair } from '../../platform/loopx/types.ts'
import type { Hold } from '../../turns/proposals.ts'
import type { TimelineEntry } from '../../wire/report/goal-record.ts'
import { describeDecision, describeGoal, shortTurnText } from './short-text.ts'

const AFTER_A_PAUSE =
  'The goal was paused, so LoopX may not have recorded the last turn. Look at what is already done, and record that without doing it again.'

export interface TurnSource {
  /** Why no turn should run, though LoopX admits one. */
  obstacle: Hold | undefined
  /** Changes when an earlier text has gone stale. */
  revision: string
  write(turnId: string, admission: Admitted): Promise<string>
  /** The goal in a few lines, for a turn that LoopX has no text for. */
  opening: string
  proposedCheck: string | undefined
}

export async function turnSource(keeper: GoalKeeper, pair: Pair, signal: AbortSignal): Promise<TurnSource> {
  const source = isShortWay(pair) ? await shortWay(keeper, pair) : await loopxWay(keeper, pair, signal)
  if (!pausedSinceUnrecordedTurn(keeper)) return source
  return { ...source, write: async (...turn) => `${AFTER_A_PAUSE}\n\n${await source.write(...turn)}` }
}

async function shortWay(keeper: GoalKeeper, pair: Pair): Promise<TurnSource> {
  const plan = await keeper.reader.plan(pair)
  const todo = nextTodo(plan, Date.now())
  const said = saidSinceRequest(keeper)
  return {
    obstacle: plan.questions.some(({ open }) => open) ? { reason: 'needs_gate' } : undefined,
    revision: JSON.stringify([todo, plan]),
    opening: describeGoal({ plan, said }).join('\n'),
    proposedCheck: plan.check,
    write: async (turnId, { review }) => shortTurnText({ goalId: pair.goalId, turnId, plan, todo, review, said }),
  }
}

async function loopxWay(keeper: GoalKeeper, pair: Pair, signal: AbortSignal): Promise<TurnSource> {
  const cured = async (): Promise<boolean> => !(await keeper.reader.folderProblem(pair))
  return {
    obstacle: (await cured()) ? undefined : { reason: 'folder_refused', changed: cured },
    revision: '',
    opening: describeGoal({ said: saidSinceRequest(keeper) }).join('\n'),
    proposedCheck: undefined,
    async write(turnId) {
      // LoopX's own text does not carry an answer that was given in the page.
      const questions = sinceLastTurn(keeper).includes('answered') ? (await keeper.reader.plan(pair)).questions : []
      const decided = questions.filter(({ answer }) => answer).map(describeDecision)
      return [...decided, await heartbeatText({ ...keeper.reader.project, signal }, pair, turnId)].join('\n\n')
    },
  }
}

/** As it was typed: the model has seen these already, and the record's copy is redacted. */
function saidSinceRequest({ goal, conversation: { history } }: GoalKeeper): string[] {
  return history.said.filter(({ time }) => goal && time >= goal.startedAt).map(({ text }) => text)
}

function sinceLastTurn({ goal }: GoalKeeper): TimelineEntry['code'][] {
  const timeline = goal?.timeline ?? []
  const lastTurn = timeline.findLastIndex(({ code }) => code === 'turn' || code === 'resumed')
  return timeline.slice(lastTurn + 1).map(({ code }) => code)
}

function pausedSinceUnrecordedTurn(keeper: GoalKeeper): boolean {
  const codes = sinceLastTurn(keeper)
  const hadTurn = codes.length < (keeper.goal?.timeline.length ?? 0)
  return hadTurn && codes.includes('paused') && !codes.includes('todo_done')
}

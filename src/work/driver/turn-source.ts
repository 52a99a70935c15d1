// The two kinds of goal, as the Driver sees them: what holds a turn beside LoopX's admission, and what a turn says.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describeCheckToModel, WAY_OUT } from '../../goal/check-briefing.ts'
import type { Goal } from '../../goal/goal.ts'
import type { GoalKeeper } from '../../goal/keeper.ts'
import { goalFolder } from '../../goal/paths.ts'
import { noteQuestions } from '../../goal/question.ts'
import { taskIn } from '../../goal/typed/task.ts'
import { heartbeatText } from '../../platform/loopx/admission.ts'
import type { Admitted, Pair } from '../../platform/loopx/ask.ts'
import { freeTodos, nextTodo, type Plan, type Todo } from '../../platform/loopx/plan.ts'
import { isShortWay } from '../../platform/loopx/short-way.ts'
import { stateFolder } from '../../platform/system/dsh-home.ts'
import { replacePrivateFileSync } from '../../platform/system/files.ts'
import type { Hold } from '../../turns/proposals.ts'
import { orUndefined } from '../../wire/failure.ts'
import type { TimelineEntry } from '../../wire/report/report.ts'
import {
  describeDecision,
  describeGoal,
  doneLine,
  MAX_REQUEST_CHARS,
  type ShortTurn,
  shortTurnText,
} from './turn-text.ts'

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
}

export async function turnSource(keeper: GoalKeeper, pair: Pair, signal: AbortSignal): Promise<TurnSource> {
  const source = isShortWay(pair) ? await shortWay(keeper, pair) : await loopxWay(keeper, pair, signal)
  const opening = pausedSinceUnrecordedTurn(keeper) ? [AFTER_A_PAUSE] : []
  return {
    ...source,
    write: async (...turn) => [...opening, await source.write(...turn), ...checkLines(keeper), WAY_OUT].join('\n\n'),
  }
}

/** What the check said at the start is shown once. */
function checkLines({ goal, conversation: { history } }: GoalKeeper): string[] {
  const isNews = (goal?.baseline?.seq ?? 0) >= (history.automaticSeqs.at(-1) ?? -1)
  return goal ? describeCheckToModel(goal, isNews) : []
}

/** The `/loopx` message and its instructions are in the conversation already. */
export function setUpText(keeper: GoalKeeper): string {
  return [
    'The goal has waited, and goes on now. Set it up as the `/loopx` message above and its instructions say.',
    ...checkLines(keeper),
  ].join('\n\n')
}

/** For a goal whose model made no plan. With no `repair`, its last turn did not get to its end. */
export function unplannedText(keeper: GoalKeeper, repair?: string): string {
  const goOn = [
    'Your last turn was cut short. Look at what is done, finish the task, and end your turn.',
    ...checkLines(keeper),
    WAY_OUT,
  ]
  return [describeGoal(askedOf(keeper)).join('\n'), ...(repair ? [repair] : goOn)].join('\n\n')
}

/** The last turn had this todo, ran to its end, and told `loopx-goal` nothing. */
function forgotToRecord({ conversation: { history } }: GoalKeeper, goalId: string, todo: Todo | undefined): boolean {
  const { automatic = '', ending, calls = [] } = history.last ?? {}
  const hadIt = todo !== undefined && automatic.includes(doneLine(goalId, todo))
  const recorded = calls.some(({ ok, args }) => ok && /loopx-goal (progress|defer|ask)/.test(args))
  return hadIt && ending?.kind === 'completed' && !recorded
}

async function shortWay(keeper: GoalKeeper, pair: Pair): Promise<TurnSource> {
  const plan = await keeper.reader.plan(pair)
  noteQuestions(keeper, plan)
  const todo = nextTodo(plan, Date.now())
  const asked = askedOf(keeper)
  const wasUnrecorded = forgotToRecord(keeper, pair.goalId, todo)
  return {
    obstacle: !todo && plan.questions.some(({ open }) => open) ? waitForAnswer(plan) : undefined,
    revision: JSON.stringify([todo, plan]),
    opening: describeGoal({ plan, ...asked }).join('\n'),
    write: async (turnId, { review }) =>
      shortTurnText({ goalId: pair.goalId, turnId, plan, todo, review, ...asked, wasUnrecorded }),
  }
}

/** A deferred todo that no question holds still gets its turn. */
function waitForAnswer(plan: Plan): Hold {
  const times = freeTodos(plan).flatMap(({ dueAt }) => dueAt ?? [])
  return times.length > 0 ? { reason: 'waiting_schedule', until: Math.min(...times) } : { reason: 'needs_gate' }
}

async function loopxWay(keeper: GoalKeeper, pair: Pair, signal: AbortSignal): Promise<TurnSource> {
  const cured = async (): Promise<boolean> => !(await keeper.reader.folderProblem(pair))
  return {
    obstacle: (await cured()) ? undefined : { reason: 'folder_refused', changed: cured },
    revision: '',
    opening: describeGoal(askedOf(keeper)).join('\n'),
    async write(turnId) {
      // LoopX's own text does not carry an answer that was given in the page.
      const questions = sinceLastTurn(keeper).includes('answered') ? (await keeper.reader.plan(pair)).questions : []
      const decided = questions.filter(({ answer }) => answer).map(describeDecision)
      return [...decided, await heartbeatText({ ...keeper.reader.project, signal }, pair, turnId)].join('\n\n')
    },
  }
}

/** As it was typed: the model has seen these already, and the record's copy is redacted. */
function askedOf({ saidToGoal, goal }: GoalKeeper): Pick<ShortTurn, 'said' | 'taskFile'> {
  const said = saidToGoal.map(({ text }) => text)
  const isLong = taskIn(said[0] ?? '').length > MAX_REQUEST_CHARS
  return { said, taskFile: goal && isLong ? orUndefined(() => saveTask(goal)) : undefined }
}

/** Where the model can read it after a compaction, and cannot change it. */
function saveTask({ sessionId, seq, words: [task] }: Goal): string | undefined {
  const file = join(goalFolder(stateFolder(), sessionId, seq), 'task.md')
  if (task && !existsSync(file)) replacePrivateFileSync(file, task.text)
  return task && file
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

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
import {
  describeDone,
  freeTodos,
  isUnfinished,
  labelOf,
  nextTodo,
  type Plan,
  type PlanQuestion,
  questionDeclinedFor,
  questionHolding,
  type Todo,
} from '../../platform/loopx/plan.ts'
import { isShortWay } from '../../platform/loopx/short-way.ts'
import { stateFolder } from '../../platform/system/dsh-home.ts'
import { replacePrivateFileSync } from '../../platform/system/files.ts'
import type { Hold } from '../../turns/proposals.ts'
import { orUndefined } from '../../wire/failure.ts'
import type { TimelineEntry } from '../../wire/report/report.ts'
import { clip } from '../../wire/text.ts'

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

const doneLine = (goalId: string, todo: Todo): string =>
  `loopx-goal done --goal ${goalId} --todo ${labelOf(todo)} --turn `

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

// What the model is told in an automatic turn of a goal that `loopx-goal` set up. It must do after a compaction.

const MAX_REQUEST_CHARS = 4000
const MAX_LATER_CHARS = 400
const MAX_ANSWER_CHARS = 2000
const MAX_LISTED_CHARS = 100
const LATER_MESSAGES = 3
const TODOS_AHEAD = 5
const ANSWERS = 5

const UNRECORDED =
  'Your last turn had this todo too, but ended without a successful `loopx-goal done`, so it is still open. Saying that it is done records nothing. If the work is there, do not do it again: just run the line below.'
const REVIEW = 'one sentence on what is now true, and whether the plan still fits the objective'

interface ShortTurn {
  goalId: string
  turnId: string
  plan: Plan
  /** Absent when LoopX grants a turn for a review alone. */
  todo: Todo | undefined
  review: 'now' | 'at-the-end' | undefined
  /** What the person typed, from the message that asked for the goal on. */
  said: readonly string[]
  /** Holds the whole of a task that is too long to repeat. */
  taskFile?: string | undefined
  /** The last turn had the same todo, and recorded nothing. */
  wasUnrecorded?: boolean
}

export function shortTurnText(turn: ShortTurn): string {
  return [describeGoal(turn), ...describeTask(turn)].map((lines) => lines.join('\n')).join('\n\n')
}

function describeTask(turn: ShortTurn): string[][] {
  const { goalId, plan, todo } = turn
  if (!todo) return [describeReview(turn)]
  if (!questionDeclinedFor(plan, todo)) return describeWork(turn, todo)
  // Declined with LoopX's own command, or a crash came before the drop.
  return [
    [
      `The person declined todo ${labelOf(todo)}. Do not do it. Add a todo if their answer asks for something else, and run:`,
      `loopx-goal drop --goal ${goalId} --todo ${labelOf(todo)} --reason 'The person declined it.'`,
    ],
  ]
}

/** How every automatic turn of ours opens. A goal that was set up in LoopX's own way has no `plan` here. */
export function describeGoal({ plan, said, taskFile, todo }: Pick<ShortTurn, 'said'> & Partial<ShortTurn>): string[] {
  const [request = '', ...later] = said.map((text) => text.replace(/^\s*\/loopx\b/, '').trim())
  const { objective = '', questions = [] } = plan ?? {}
  const addsNothing = request.replace(/\s+/g, ' ').includes(objective)
  const answered = questions
    .filter(({ answer }) => answer)
    .filter(({ todoId }, place, all) => place >= all.length - ANSWERS || (todo && todoId === todo.id))
  return [
    'Automatic turn of a goal. The person is away, so work on without waiting for a reply.',
    ...(request ? [`The person asked: ${quoted(request, MAX_REQUEST_CHARS)}`] : []),
    ...(request.length > MAX_REQUEST_CHARS ? [describeRest(taskFile)] : []),
    ...(addsNothing ? [] : [`Objective: ${clip(objective, MAX_REQUEST_CHARS)}`]),
    ...later
      .filter((text) => !answered.some(({ answer }) => answer === text))
      .slice(-LATER_MESSAGES)
      .map((text) => `They later wrote: ${quoted(text, MAX_LATER_CHARS)}`),
    ...answered.map(describeDecision),
    ...questions
      .filter(({ open }) => open)
      .slice(-ANSWERS)
      .map(({ text }) => `Waits for the person, so leave its work alone: ${clip(text, MAX_LATER_CHARS)}`),
  ]
}

const describeRest = (taskFile: string | undefined): string =>
  `That is only its start, and all of it applies. The whole is in their \`/loopx\` message${taskFile ? `; if you no longer see that, read ${JSON.stringify(taskFile)}` : ''}.`

function describeDecision({ text, answer = '', declined, todoId }: PlanQuestion): string {
  return `${declined && todoId ? 'Declined, so not to be done' : 'Decided'}: ${clip(text, MAX_LATER_CHARS)} → ${clip(answer, MAX_ANSWER_CHARS)}`
}

/** On one line, so that nothing in it can pass for a line of ours. */
const quoted = (text: string, maxChars: number): string => JSON.stringify(clip(text, maxChars))

function describeWork(turn: ShortTurn, todo: Todo): string[][] {
  const { goalId, turnId, plan, review } = turn
  const ahead = plan.todos.filter((each) => each !== todo && isUnfinished(each))
  const wantsReview = review === 'now' || (review === 'at-the-end' && ahead.length === 0)
  const addition = wantsReview
    ? `LoopX wants a review now, so add --review '${REVIEW}'.`
    : "You may add --evidence 'what you checked'."
  return [
    [
      `${describeDone(plan)} are done. This turn's todo:`,
      `${labelOf(todo)}. ${todo.text}`,
      ...(todo.note ? [`Your note on it: ${todo.note}`] : []),
      describeAhead(
        ahead.filter((each) => !questionHolding(plan, each)),
        ahead.length,
      ),
    ],
    [
      ...(turn.wasUnrecorded ? [UNRECORDED] : []),
      `Do this todo and check it. Then run the next line, which ends the turn. It can follow your last check in the same call, after \`&&\`. ${addition}`,
      doneLine(goalId, todo) + turnId,
      'If it is not finished, put `progress --note TEXT` in place of `done`. If only the person can decide something, run' +
        ` \`loopx-goal ask --todo ${labelOf(todo)} --question TEXT\`: only this todo then waits.` +
        ' `loopx-goal help` shows how to add, reword,' +
        ' drop or defer a todo. Use no other LoopX command or skill.',
    ],
  ]
}

function describeAhead(ahead: readonly Todo[], withHeld: number): string {
  if (ahead.length === 0) return withHeld === 0 ? 'It is the last one.' : 'The others wait for the person.'
  const listed = ahead.slice(0, TODOS_AHEAD).map((todo) => `${labelOf(todo)}. ${clip(todo.text, MAX_LISTED_CHARS)}`)
  const more = ahead.length > TODOS_AHEAD ? [`and ${ahead.length - TODOS_AHEAD} more`] : []
  return `For later turns: ${[...listed, ...more].join(' | ')}`
}

function describeReview({ goalId, turnId, plan }: ShortTurn): string[] {
  return [
    `${describeDone(plan)} are done, and none is open now. LoopX wants a review. If work is missing, first run` +
      ` \`loopx-goal add --todo TEXT\`. Then run the next line, adding --text '${REVIEW}'.`,
    `loopx-goal review --goal ${goalId} --turn ${turnId}`,
  ]
}

// What the model is told in an automatic turn of a goal that `loopx-goal` set up. It must do after a compaction.
import {
  describeDone,
  isUnfinished,
  labelOf,
  type Plan,
  type PlanQuestion,
  questionDeclinedFor,
  questionHolding,
  type Todo,
} from '../../platform/loopx/plan.ts'
import { clip } from '../../wire/text.ts'

export const MAX_REQUEST_CHARS = 4000
const MAX_LATER_CHARS = 400
const MAX_ANSWER_CHARS = 2000
const MAX_LISTED_CHARS = 100
const LATER_MESSAGES = 3
const TODOS_AHEAD = 5
const ANSWERS = 5

const UNRECORDED =
  'Your last turn had this todo too, but ended without a successful `loopx-goal done`, so it is still open. Saying that it is done records nothing. If the work is there, do not do it again: just run the line below.'
const REVIEW = 'one sentence on what is now true, and whether the plan still fits the objective'

export interface ShortTurn {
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

export const doneLine = (goalId: string, todo: Todo): string =>
  `loopx-goal done --goal ${goalId} --todo ${labelOf(todo)} --turn `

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

export function describeDecision({ text, answer = '', declined, todoId }: PlanQuestion): string {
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

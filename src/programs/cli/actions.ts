// The verbs that do to a goal what the page's buttons do. A DSH carries each out.
import { createInterface } from 'node:readline/promises'
import { Failure } from '../../wire/failure.ts'
import { counted } from '../../wire/format.ts'
import type { GateQuestion, GoalRecord } from '../../wire/report/report.ts'
import { verdictOf, WORDS } from '../../wire/report/words.ts'
import { MAX_TITLE_CHARS, MAX_TYPED_CHARS, oneLine } from '../../wire/text.ts'
import type { UndoTarget } from '../../wire/undo/wire.ts'
import { UNDO_WORDS, type UndoWords } from '../../wire/undo/words.ts'
import { renderPreview, renderResult } from '../../work/undo/render.ts'
import { type Door, withDoor } from './door.ts'
import { follow, followOrPause } from './follow.ts'
import { goalToActOn, readReport } from './goals.ts'
import { type CommandResult, tell, usageFailure } from './output.ts'
import { TERMS, typedTerms } from './runs.ts'
import type { Call, OptionName, Verb } from './verb.ts'
import { waitUntil } from './waiting.ts'

type Action = (door: Door, goal: GoalRecord, call: Call) => Promise<CommandResult>

function onGoal(summary: string, options: readonly OptionName[], act: Action): Verb {
  async function run(call: Call): Promise<CommandResult> {
    const goal = await goalToActOn(call.operand)
    return withDoor(goal, call.env, async (door) => {
      const result = await act(door, goal, call)
      // Ending that DSH now would leave the branch without the latest work.
      const isPublishing = (): boolean => door.runningDshs().length > 0 && door.record.branch?.isPending === true
      if (door.hasOwnDsh) await waitUntil(() => call.signal.aborted || !isPublishing())
      return result
    })
  }
  return { summary, operand: '[GOAL]', options, run }
}

export const ACTIONS: Record<string, Verb> = {
  pause: onGoal('Start no new turn of a goal', [], async (door, goal, { signal }) =>
    told(goal, await door.ask('pause', {}, signal)),
  ),
  start: onGoal('Go on with a goal that is paused, cut short or at a limit', ['wait', ...TERMS], (door, goal, call) =>
    setGoing(door, goal, call, () => door.ask('start', { typed: typedTerms(call) }, call.signal)),
  ),
  cancel: onGoal('End a goal for good; its files are kept', [], async (door, goal, { signal }) =>
    told(goal, await door.ask('cancel', {}, signal)),
  ),
  answer: onGoal(
    "Show a goal's open questions, or answer one",
    ['approve', 'decline', 'text', 'question', 'wait'],
    answer,
  ),
  recheck: onGoal("Prove a goal's work again, on the files as they are now", [], async (door, _goal, call) => {
    tell(await door.ask('recheck', {}, call.signal))
    return follow(door, call)
  }),
  undo: onGoal("Take back a goal's changes to your files", ['turn', 'all', 'redo', 'yes'], undo),
  accept: onGoal('Sign a goal off, and merge its branch if it has one', ['resolve', 'wait'], (door, goal, call) =>
    setGoing(door, goal, call, () => door.ask('accept', { resolves: call.options.resolve === true }, call.signal)),
  ),
  discard: onGoal("Remove a goal's copy and its branch", ['yes'], discard),
}

function told({ goalId }: GoalRecord, message: string, more: object = {}): CommandResult {
  return { ok: true, data: { goalId, message, ...more }, lines: [`${goalId}: ${message}`] }
}

/** For what may give the goal more turns. */
async function setGoing(door: Door, goal: GoalRecord, call: Call, act: () => Promise<string>): Promise<CommandResult> {
  const { goalId } = goal
  if (call.options.wait) door.awaitEnd()
  const message = await act()
  if (call.options.wait) {
    tell(`${goalId}: ${message}`)
    return followOrPause(door, goalId, call)
  }
  if (door.hasOwnDsh && door.record.phase !== 'ended')
    tell(`The goal goes on when a DSH is running, or with: dsh-loopx start ${goalId} --wait`)
  return told(goal, message)
}

async function answer(door: Door, goal: GoalRecord, call: Call): Promise<CommandResult> {
  const { approve, decline, text: typed = '', question: id } = call.options
  if (approve && decline) throw usageFailure('Give --approve or --decline, not both.', 'answer')
  if (typed.length > MAX_TYPED_CHARS)
    throw usageFailure(`An answer is at most ${counted(MAX_TYPED_CHARS, 'character')}.`, 'answer')
  const { plan, problems } = await readReport(goal, call.signal)
  const open = (plan?.questions ?? []).filter((question) => question.open && (!id || question.id === id))
  const [question, ...others] = open
  if (!question) {
    const message = plan || !problems[0] ? `${goal.goalId} has no such open question.` : problems[0]
    throw new Failure('no_question', message, `See dsh-loopx report ${goal.goalId}.`)
  }
  const decision = (approve && 'approve') || (decline && 'decline') || (typed ? 'words' : undefined)
  if (!decision) {
    const how = `To answer: dsh-loopx answer ${goal.goalId} --approve, --decline or --text WORDS`
    return { ok: true, data: { goalId: goal.goalId, questions: open }, lines: [...open.map(describeQuestion), how] }
  }
  tell(...open.map(describeQuestion))
  if (others.length > 0) throw usageFailure('Several questions are open. Choose one with --question ID.', 'answer')
  return setGoing(door, goal, call, () => door.ask('answer', { gateId: question.id, decision, typed }, call.signal))
}

const describeQuestion = ({ id, text }: GateQuestion): string => `[${id}] ${oneLine(text, MAX_TYPED_CHARS)}`

const UNDO_IN_TERMINAL: UndoWords = {
  ...UNDO_WORDS.en,
  howToConfirm: '',
  howToRedo: 'With --redo, the command takes this back.',
  howToIncludeAll: () => UNDO_WORDS.en.howToIncludeAll('--all'),
}

async function undo(door: Door, goal: GoalRecord, call: Call): Promise<CommandResult> {
  const preview = await door.ask('previewUndo', { target: undoTarget(call) }, call.signal)
  const shown = renderPreview(preview, UNDO_IN_TERMINAL)
  if (!preview.token) return told(goal, shown)
  await confirm(`${goal.goalId}: ${shown}`, call)
  const result = await door.ask('undo', { token: preview.token }, call.signal)
  return told(goal, renderResult(result, UNDO_IN_TERMINAL), { result })
}

function undoTarget({ options: { turn, all, redo } }: Call): UndoTarget {
  if (redo && (turn || all)) throw usageFailure('--redo goes without --turn and --all.', 'undo')
  if (turn && !/^[1-9]\d{0,8}$/.test(turn)) throw usageFailure("--turn takes a turn's number, from 1.", 'undo')
  if (redo) return { to: 'redo' }
  return turn ? { to: 'turn', turn: Number(turn), all } : { to: 'start', all }
}

async function discard(door: Door, goal: GoalRecord, call: Call): Promise<CommandResult> {
  const { goalId, objective = '', branch } = goal
  if (!branch || branch.isMerged) {
    const hint = branch
      ? 'Use git to take its commits back.'
      : 'dsh-loopx cancel ends it, and dsh-loopx undo takes its work back.'
    throw new Failure('discard_refused', `${goalId} has no branch that waits for you.`, hint)
  }
  const files = (await readReport(goal, call.signal)).changes?.files ?? []
  const preview = [
    `${goalId}: This would end the goal, remove its copy and the branch ${branch.name}, and archive its conversation.`,
    WORDS.en.objective(oneLine(objective, MAX_TITLE_CHARS)),
    verdictOf(goal, WORDS.en),
    ...(files.length > 0
      ? [`It has changed ${counted(files.length, 'file')}. You get a command that brings that work back.`]
      : []),
  ]
  await confirm(preview.join('\n'), call)
  return told(goal, await door.ask('discard', {}, call.signal))
}

/** Silence never confirms. */
async function confirm(preview: string, { options, signal }: Call): Promise<void> {
  tell(preview)
  if (options.yes || (process.stdin.isTTY && /^\s*(y|yes)\s*$/i.test(await askPerson('Do it? [y/N] ', signal)))) return
  throw new Failure('not_confirmed', 'Nothing was changed.', 'Add --yes to do it.')
}

async function askPerson(question: string, signal: AbortSignal): Promise<string> {
  process.stderr.write(question)
  // With no output of its own it leaves Ctrl-C to the terminal.
  for await (const line of createInterface({ input: process.stdin, signal })) {
    process.stdin.destroy()
    return line
  }
  return ''
}

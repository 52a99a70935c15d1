// What the scripted models share: how they read a request, and what they say.
import type { ModelMessage, ModelRequest, Reply, Script } from './model.ts'

export interface WorkerOptions {
  /** The todos' texts, or how many: "Step 1", "Step 2", ... */
  todos: string[] | number
  /** Gets one line for each todo: its text. Default: work.log. */
  log?: string
  /** Shell text to run as part of each todo, before it is logged and settled, such as `sleep 2`. */
  work?: string
}

export const GOAL_READY = 'The goal is set up.'
export const SETUP_FAILED = 'I could not set the goal up.'
export const TODO_DONE = 'Finished:'
export const STEP_REFUSED = 'LoopX refused a step, so I stop here.'
export const SMALL_TALK = 'Noted.'

/** In an automatic turn's text, for either kind of goal. */
export const GOAL_TURN = /\bLOOPX_TURN=|^Automatic turn of a goal\./m
export const TODO = /This turn's todo:\n\S+ (.*)/
const RESUME_NOTICE = /^(Continue \(automatic\)|继续\(自动\))/
/** User-role messages that DSH or the plugin adds to a step. */
const CONTEXT =
  /^\s*(<system-reminder>|<skill_content|Current runtime context|Time sampled|You are repeating|Repeated tool call|\[LoopX plugin\])/

/** Whether the conversation has had an automatic turn of a goal. */
export function isGoalTurn({ messages }: ModelRequest): boolean {
  return messages.some(({ text }) => GOAL_TURN.test(text))
}

const isPrompt = ({ role, text }: ModelMessage): boolean => role === 'user' && !CONTEXT.test(text)

/** What the model was last told to do, and what its tools have answered since. */
export function presentTurn(messages: ModelMessage[]): { prompt: string; results: string[] } {
  const at = messages.findLastIndex(isPrompt)
  const results = messages.slice(at + 1).flatMap(({ role, text }) => (role === 'tool' ? [text] : []))
  return { prompt: instructionsAt(messages, at), results }
}

/** A bare resume notice points back at a turn's text that got no reply. */
function instructionsAt(messages: ModelMessage[], at: number): string {
  const text = messages[at]?.text ?? ''
  if (GOAL_TURN.test(text) || !RESUME_NOTICE.test(text)) return text
  const unanswered = messages.slice(messages.findLastIndex(({ role }, n) => n < at && role === 'assistant') + 1, at)
  return unanswered.findLast((message) => GOAL_TURN.test(message.text))?.text ?? text
}

/** The last `/loopx <task>` whose set-up never reached its end. */
export function pendingTask(messages: ModelMessage[]): string | undefined {
  const at = messages.findLastIndex(({ role, text }) => role === 'user' && /^\/loopx\s+\S/.test(text))
  const ended = messages
    .slice(at)
    .some(({ text }) => text.startsWith(GOAL_READY) || text.startsWith(SETUP_FAILED) || GOAL_TURN.test(text))
  // The result of `loopx-goal start` ends its turn, with no words after it.
  const wasStarted = messages
    .slice(at, messages.findLastIndex(isPrompt))
    .some(({ text }) => /^Started goal /m.test(text))
  return ended || wasStarted ? undefined : messages[at]?.text.replace(/^\/loopx\s+/, '')
}

/** The todo of the automatic turn that this request begins, if it begins one. */
export function todoBegunBy({ messages }: ModelRequest): string | undefined {
  const { prompt, results } = presentTurn(messages)
  return results.length === 0 ? TODO.exec(prompt)?.[1] : undefined
}

export function textsOf(todos: WorkerOptions['todos']): string[] {
  return typeof todos === 'number' ? Array.from({ length: todos }, (_, n) => `Step ${n + 1}`) : todos
}

/** The work of a todo. Like a model, it first looks whether a cut turn has done it. */
export function logStep(todo: string, { log = 'work.log' }: WorkerOptions): string {
  return `grep -qsxF -e ${quote(todo)} ${quote(log)} || printf '%s\\n' ${quote(todo)} >> ${quote(log)}`
}

export function quote(text: string): string {
  return `'${text.replaceAll("'", `'"'"'`)}'`
}

/** A script that gives these replies to a turn's requests, in order. */
export const inOrder =
  (...replies: Reply[]): Script =>
  ({ messages }) =>
    replies[presentTurn(messages).results.length] as Reply

/** Whether this is DSH's request for a summary of the conversation. */
export const asksForSummary = ({ messages }: ModelRequest): boolean =>
  /compaction engine/i.test(messages.at(-1)?.text ?? '')

/** It names the folder, by which a scene tells its conversations apart. */
export const summaryOf = (cwd: string): Reply => ({ text: `The agent works on a goal in ${cwd}.` })

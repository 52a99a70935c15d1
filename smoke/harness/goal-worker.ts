// A scripted model that knows nothing of LoopX: it copies the command that the notice or the turn's text shows.
// It keeps no state: each reply is a function of the request, so it survives restarts and serves many conversations.
import type { ModelMessage, Reply, Script } from './model.ts'
import {
  GOAL_READY,
  logStep,
  pendingTask,
  presentTurn,
  quote,
  SETUP_FAILED,
  SMALL_TALK,
  STEP_REFUSED,
  TODO,
  TODO_DONE,
  textsOf,
  type WorkerOptions,
} from './reading.ts'

export { GOAL_TURN, isGoalTurn, TODO_DONE } from './reading.ts'

export interface GoalWorkerOptions extends WorkerOptions {
  /** The check that the model proposes. */
  check?: string
  /** What it says of each todo that it has done. */
  evidence?: string | undefined
}

const START_LINE = /^(\S+ start) --objective /m
const TURN_LINE = /^\S+ (done|review) .*--turn \S+$/m
const NO_WAY_TO_START = { text: `${SETUP_FAILED} Nothing says how.` }

export function goalWorker(options: GoalWorkerOptions): Script {
  return ({ messages }) => {
    const { prompt, results } = presentTurn(messages)
    if (TURN_LINE.test(prompt)) return workOneTodo(prompt, results.at(-1), options)
    const task = pendingTask(messages)
    return task === undefined ? { text: SMALL_TALK } : setUp(task, messages, results.at(-1), options)
  }
}

/** Reads the command's help. One command then starts a goal and runs `line`, whose verbs the help must show. */
export function startsThenRuns(line: string, options: GoalWorkerOptions): Script {
  return ({ messages }) => {
    const { prompt, results } = presentTurn(messages)
    const [help, outcome] = results.filter((result) => !result.startsWith('<skill_content'))
    const start = startLine(prompt.replace(/^\/loopx\s+/, ''), messages, options)
    if (!start) return NO_WAY_TO_START
    if (help === undefined) return bash('loopx-goal --help')
    const knowsVerbs = (line.match(/loopx-goal \w+/g) ?? []).every((verb) => help.includes(verb))
    if (outcome === undefined && knowsVerbs) return bash(`${start} && {\n${line}\n}`)
    return reportSetUp(outcome ?? `Error: ${help}`)
  }
}

function setUp(task: string, messages: ModelMessage[], result: string | undefined, options: GoalWorkerOptions): Reply {
  if (result !== undefined) return reportSetUp(result)
  const start = startLine(task, messages, options)
  return start ? bash(start) : NO_WAY_TO_START
}

const reportSetUp = (result: string): Reply => ({ text: failed(result) ? `${SETUP_FAILED}\n${result}` : GOAL_READY })

function startLine(task: string, messages: ModelMessage[], { todos, check }: GoalWorkerOptions): string | undefined {
  const start = messages.map(({ text }) => START_LINE.exec(text)?.[1]).findLast(Boolean)
  const plan = textsOf(todos).map((text) => `--todo ${quote(text)}`)
  return start && [start, '--objective', quote(task), ...plan, ...(check ? ['--check', quote(check)] : [])].join(' ')
}

function workOneTodo(prompt: string, result: string | undefined, options: GoalWorkerOptions): Reply {
  const todo = TODO.exec(prompt)?.[1]
  if (result !== undefined) return { text: failed(result) ? `${STEP_REFUSED}\n${result}` : `${TODO_DONE} ${todo}` }
  const work = todo === undefined ? [] : [options.work ?? 'true', logStep(todo, options)]
  const askedFor = /add(?:ing)? (--review|--text) '/.exec(prompt)?.[1]
  const line = `${TURN_LINE.exec(prompt)?.[0]}${askedFor ? ` ${askedFor} 'Every step so far is in the log.'` : ''}`
  const evidence = options.evidence ? ` --evidence ${quote(options.evidence)}` : ''
  return bash([...work, line + evidence].map((step) => `{ ${step}; }`).join(' && '))
}

/** DSH adds this to the output of a command that fails. */
const failed = (result: string): boolean => /\[exit code: |^Error/m.test(result)

export function bash(command: string, more: object = {}): Reply {
  return { tool: { name: 'bash', args: { command, description: 'Run a command', timeoutMs: 300_000, ...more } } }
}

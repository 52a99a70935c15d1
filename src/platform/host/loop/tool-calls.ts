import pTimeout from 'p-timeout'
import { z } from 'zod'
import { parseObject } from '../../../wire/text.ts'
import { parseJson } from '../../system/files.ts'
import { guarded } from '../row.ts'
import type { Agent, ContentBlock, Context, Session, SessionEvent } from '../types.ts'
import { beforeSteps } from './activity.ts'

/** Undefined after a failure of `work`, or at once after a Stop. */
export function unlessStopped<T>(work: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  return pTimeout(work, { milliseconds: Number.POSITIVE_INFINITY, signal }).catch(() => undefined)
}

/** Lets each tool call wait for `prepare`. Its failure, like a Stop, only ends the wait. */
export function beforeToolCalls(ctx: Context, prepare: (agent: Agent, tool: string) => Promise<unknown>): void {
  async function wait({ agent, name, signal }: Call, next: () => Promise<unknown>): Promise<unknown> {
    if (agent) await unlessStopped(prepare(agent, name), signal)
    return next()
  }
  ctx.on('tools/pre-execute', wait, { prepend: true })
}

interface Call {
  agent?: Agent
  name: string
  signal: AbortSignal
  arguments?: { cd?: unknown; command?: unknown; file_path?: unknown; path?: unknown }
}

/** What a call may do to the files. */
export interface ToolUse {
  onlyReads: boolean
  /** The file that it writes, for one of DSH's file tools. */
  writes?: string
  command?: string
}

function toolUseIn({ name, arguments: { command, file_path, path } = {} }: Call): ToolUse {
  if (SHELLS.includes(name)) return { onlyReads: false, command: String(command) }
  return FILE_TOOLS.includes(name)
    ? { onlyReads: false, writes: String(file_path ?? path) }
    : { onlyReads: onlyReads(name) }
}

interface ToolCallListener {
  /** The call has its approval, and waits for this. */
  before(agent: Agent, use: ToolUse): Promise<unknown>
  /** All of a reply's calls are over. */
  stepEnded(session: Session): void
  /** The next step waits for this. */
  beforeRequest(agent: Agent): Promise<unknown>
}

/** A failure of the listener, like a Stop, only ends the wait. */
export function followToolCalls(ctx: Context, listener: ToolCallListener): void {
  async function run(call: Call, next: () => Promise<unknown>): Promise<unknown> {
    if (call.agent) await unlessStopped(listener.before(call.agent, toolUseIn(call)), call.signal)
    return next()
  }
  function hear(session: Session, { type }: SessionEvent): void {
    if (type === 'step/end' || type === 'turn/end') listener.stepEnded(session)
  }
  ctx.on('tools/execute', run, { prepend: true })
  ctx.on('session/event', guarded("Following a step's calls", hear))
  beforeSteps(ctx, async ({ agent, signal }, next) => {
    await unlessStopped(listener.beforeRequest(agent), signal)
    return next()
  })
}

/** Refuses the tools that move a conversation to another folder, wherever `refusalFor` gives the model a reason. */
export function refuseMoves(ctx: Context, refusalFor: (agent: Agent) => string | undefined): void {
  const moves = ({ name, arguments: args }: Call): boolean =>
    name === 'working_directory' ? Boolean(args?.cd) : /^(enter|exit)_worktree$/.test(name)
  refuseCalls(ctx, moves, refusalFor)
}

/** Refuses the tool that starts DSH's own goal loop, wherever `refusalFor` gives the model a reason. */
export function refuseOwnGoals(ctx: Context, refusalFor: (agent: Agent) => string | undefined): void {
  refuseCalls(ctx, ({ name }) => name === 'create_goal', refusalFor)
}

function refuseCalls(
  ctx: Context,
  isMeant: (call: Call) => boolean,
  refusalFor: (agent: Agent) => string | undefined,
): void {
  ctx.on('tools/pre-execute', async (call: Call, next: () => Promise<unknown>) => {
    const reason = call.agent && isMeant(call) ? refusalFor(call.agent) : undefined
    return reason ? { kind: 'deny', reason } : next()
  })
}

interface RunningCall extends Call {
  /** In the code preset, the script that made this call. */
  parent?: unknown
  concludeTurn(): void
}

interface CallResult {
  isError: boolean
  value?: { kind?: unknown; exitCode?: unknown; timedOut?: unknown } | null
}

type IsTurnOver = () => Promise<boolean>

/** The tool calls of one reply of the model. */
interface Batch {
  /** A call that is denied never runs, so this then stays above zero. */
  unfinished: number
  ranCommand: boolean
  needsReply: boolean
  watch?: Promise<IsTurnOver | undefined>
}

const SHELLS = ['bash', 'pwsh']
const FILE_TOOLS = ['write', 'edit', 'apply_patch']

/**
 * Ends a turn on a step's tool results, with no further request. `watch` is called before the step's first call. What it
 * returns is asked after the last, if a command was among them and all succeeded. A fault in either lets the turn go on.
 */
export function concludeTurns(ctx: Context, watch: (agent: Agent) => Promise<IsTurnOver | undefined>): void {
  const batches = new WeakMap<Session, Batch>()

  function noteReply(session: Session, { type, data }: SessionEvent): void {
    if (type !== 'assistant/message') return
    const { content } = (data as { message: { content: readonly ContentBlock[] } }).message
    const calls = content.filter((block) => block.type === 'tool-call')
    batches.set(session, { unfinished: calls.length, ranCommand: false, needsReply: false })
  }

  async function run(call: RunningCall, next: () => Promise<CallResult>): Promise<CallResult> {
    const { agent, name, signal } = call
    const batch = agent && batches.get(agent.session)
    if (!agent || !batch) return next()
    batch.watch ??= unlessStopped(watch(agent), signal)
    const isTurnOver = await batch.watch
    const result = await next()
    batch.ranCommand ||= SHELLS.includes(name)
    batch.needsReply ||= !succeeded(name, result) || asksThePerson(name)
    if (call.parent !== undefined) return result
    batch.unfinished -= 1
    const mayEnd = batch.unfinished === 0 && batch.ranCommand && !batch.needsReply
    if (!mayEnd || !isTurnOver || !(await unlessStopped(isTurnOver(), signal))) return result
    guarded('Ending a turn', () => call.concludeTurn())()
    // DSH looks for the mark only on a result that it has not seen.
    return { ...result }
  }

  ctx.on('session/event', guarded("Counting a step's calls", noteReply))
  ctx.on('tools/execute', run, { prepend: true })
}

/** Runs `work` beside each shell command, which does not wait for it. `ended` aborts when the command has. */
export function duringCommands(ctx: Context, work: (agent: Agent, ended: AbortSignal) => Promise<void>): void {
  ctx.on('tools/execute', async ({ agent, name }: Call, next: () => Promise<CallResult>) => {
    if (!agent || !SHELLS.includes(name)) return next()
    const ended = new AbortController()
    guarded('Following a command', work)(agent, ended.signal)
    try {
      return await next()
    } finally {
      ended.abort()
    }
  })
}

/** To DSH, a command that fails, runs out of time or goes on in the background is no error. */
function succeeded(tool: string, { isError, value }: CallResult): boolean {
  if (isError) return false
  return !SHELLS.includes(tool) || (value?.kind === 'foreground' && value.exitCode === 0 && !value.timedOut)
}

// What a finished tool call says about the model's behaviour.

export interface FinishedCall {
  name: string
  args: string
  ok: boolean
  result: readonly ContentBlock[]
}

/** What was asked for, without the `description` that the model words anew each time. */
export function actionOf({ name, args }: FinishedCall): string {
  const fields = parseObject(args)
  delete fields?.description
  return `${name} ${fields ? JSON.stringify(Object.entries(fields).sort()) : args}`
}

export const resultOf = ({ result }: FinishedCall): string => textIn(result)

function textIn(blocks: readonly ContentBlock[]): string {
  return blocks.map(({ text, content }) => text ?? textIn(Array.isArray(content) ? content : [])).join('\n')
}

/** It looks at a job or waits for one, so an unchanged result is to be expected. */
export function isPoll({ name, args }: FinishedCall): boolean {
  return (
    ['job_output', 'job_list', 'list_agents', 'wait_agent'].includes(name) ||
    /(\b|\\n)(sleep|Start-Sleep)( -\w+)? [\d$]/.test(args)
  )
}

export function writesFile({ name, ok }: FinishedCall): boolean {
  return ok && FILE_TOOLS.includes(name)
}

function onlyReads(name: string): boolean {
  return (
    ['read', 'read_image', 'grep', 'glob', 'skill', 'web_search', 'web_fetch'].includes(name) || asksThePerson(name)
  )
}

/** Whether a call of this tool waits for the person to answer. */
export function asksThePerson(tool: string): boolean {
  return tool === 'ask_user_question' || tool === 'exit_plan_mode'
}

const Answers = z.object({
  answers: z.array(z.object({ selected: z.array(z.string()), custom: z.string().default('') })),
})

/** What the person chose or wrote, if this is the result of a question to them. */
export function personsAnswerIn(tool: string, result: readonly ContentBlock[]): string | undefined {
  const answers = tool === 'ask_user_question' ? parseJson(Answers, textIn(result))?.answers : undefined
  return answers?.flatMap(({ selected, custom }) => [...selected, custom].filter(Boolean)).join('; ')
}

/** The skill that a tool call loads, if it loads one. */
export function skillLoadedBy({ name, args }: { name: string; args: string }): string | undefined {
  const skill = name === 'skill' && parseObject(args)?.name
  return typeof skill === 'string' ? skill : undefined
}

import { guarded } from '../row.ts'
import type { Agent, Context, Message, Session, SessionEvent } from '../types.ts'
import { pluginMessage } from './messages.ts'

export type StepDecision = { kind: 'enter'; messages: readonly Message[] } | { kind: 'reject' }

export interface Step {
  agent: Agent
  /** What the step took from the inbox. */
  messages: readonly Message[]
  /** Its number in the turn, from 1. */
  step: number
  signal: AbortSignal
}

interface ActivityListener {
  /** May be called more than once for one agent. */
  opened(agent: Agent): void
  closed(agent: Agent): void
  statusChanged(agent: Agent): void
  logged(session: Session, event: SessionEvent): void
  beforeStep: StepHook
}

/** Runs the hooks that lie inside this one. */
export type NextHook = () => Promise<StepDecision>

type StepHook = (step: Step, next: NextHook) => Promise<StepDecision>

/** `hook` runs around those that other plugins added before. It must not throw: that would drop the person's message. */
export function beforeSteps(ctx: Context, hook: StepHook): () => void {
  return ctx.on('agent/pre-step', hook, { prepend: true })
}

/** Follows every agent of this DSH. Returns the way to stop. */
export function followActivity(ctx: Context, listener: ActivityListener): () => void {
  const onAgent = (event: string, hear: (agent: Agent) => void): (() => void) =>
    ctx.on(
      event,
      guarded(event, ({ agent }: { agent: Agent }) => hear(agent)),
    )
  const stops = [
    onAgent('agent/created', listener.opened),
    onAgent('agent/session-start', listener.opened),
    onAgent('agent/disposed', listener.closed),
    onAgent('agent/status', listener.statusChanged),
    ctx.on('session/event', guarded('session/event', listener.logged)),
    beforeSteps(ctx, listener.beforeStep),
  ]
  return () => {
    for (const stop of stops) stop()
  }
}

/** Whether the signal of `runMaintenance` was aborted by a person's Stop. */
export function stoppedByPerson(signal: AbortSignal): boolean {
  return signal.aborted && signal.reason?.kind === 'user'
}

/** Later hosts refuse a call on a closed agent with one of these. */
export function isClosedAgentError(error: unknown): boolean {
  if (!(error instanceof Error)) return false
  if ('code' in error && (error.code === 'AGENT_CLOSED' || error.code === 'AGENT_INPUT_CLOSED')) return true
  return [error.name, error.constructor.name].includes('AgentClosedError')
}

/** To the model, a notice is one more user message. */
const SENDER = '[LoopX plugin]'

export interface Notice {
  summary: string
  text: string
}

/** Lets a notice of ours join a step that is taking place anyway. It starts no turn, and a fault costs only the notice. */
export function addStepNotices(
  ctx: Context,
  noticeFor: (step: Step, entering: readonly Message[]) => Promise<Notice | undefined>,
): void {
  beforeSteps(ctx, async (step, next) => {
    const decision = await next()
    if (decision.kind !== 'enter') return decision
    const pending = noticeFor(step, decision.messages)
    guarded('A notice for the model', () => pending)()
    const notice = await pending.catch(() => undefined)
    return withNotice(decision, step, notice)
  })
}

export function withNotice(decision: StepDecision, { agent }: Step, notice: Notice | undefined): StepDecision {
  if (!notice || decision.kind !== 'enter') return decision
  const message = pluginMessage(agent.session, notice.summary, `${SENDER} ${notice.text}`)
  return { ...decision, messages: [...decision.messages, message] }
}

import { guarded } from '../row.ts'
import type { Context, Message } from '../types.ts'
import type { Step, StepDecision } from './activity.ts'
import { pluginMessage } from './messages.ts'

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
  async function beforeStep(step: Step, next: () => Promise<StepDecision>): Promise<StepDecision> {
    const decision = await next()
    if (decision.kind !== 'enter') return decision
    const pending = noticeFor(step, decision.messages)
    guarded('A notice for the model', () => pending)()
    const notice = await pending.catch(() => undefined)
    return withNotice(decision, step, notice)
  }
  ctx.on('agent/pre-step', beforeStep, { prepend: true })
}

export function withNotice(decision: StepDecision, { agent }: Step, notice: Notice | undefined): StepDecision {
  if (!notice || decision.kind !== 'enter') return decision
  const message = pluginMessage(agent.session, notice.summary, `${SENDER} ${notice.text}`)
  return { ...decision, messages: [...decision.messages, message] }
}

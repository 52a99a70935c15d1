// DSH looks a typed `/loopx` up once, as its step begins. With no skill yet, the task would run as plain chat.

import { setTimeout as sleep } from 'node:timers/promises'
import { followActivity, type Step, type StepDecision } from '../../platform/host/loop/activity.ts'
import { isTyped, pluginMessage, textOf } from '../../platform/host/loop/messages.ts'
import { invokesSkill, isUnlisted } from '../../platform/host/prompt/skills.ts'
import type { Context } from '../../platform/host/types.ts'
import type { BootstrapState } from '../../platform/runtime/types.ts'
import { poll } from '../../wire/waiting.ts'

const INSTALL_WAIT_MS = 3 * 60_000
/** DSH's watcher lists a new skill a moment after it is written. */
const LISTING_WAIT_MS = 10_000
const POLL_MS = 100
const STILL_INSTALLING = "It is still being installed; send /loopx again once DSH's terminal says that it is ready."

const asksForLoopx = ({ messages }: Step): boolean =>
  messages.some((message) => isTyped(message.source) && /(^|\s)\/loopx(?=\s|$)/.test(textOf(message)))

export interface Progress {
  state(): BootstrapState
  /** When an install last succeeded in this process. */
  readyAt(): number
}

async function wait(ctx: Context, { state, readyAt }: Progress, { agent, signal }: Step): Promise<void> {
  const deadline = Date.now() + INSTALL_WAIT_MS
  async function isComing(): Promise<boolean> {
    const { phase } = state()
    if (phase === 'installing') return Date.now() < deadline
    return phase === 'ready' && Date.now() < readyAt() + LISTING_WAIT_MS && isUnlisted(ctx, 'loopx', agent, signal)
  }
  // Node's own timer, since a headless run must stay alive for this wait.
  const pause = (ms: number): Promise<void> => sleep(ms, undefined, { signal })
  await poll(signal, async () => ((await isComing()) ? POLL_MS : undefined), pause)
}

function explained(decision: StepDecision, state: BootstrapState, { agent }: Step): StepDecision {
  if (decision.kind !== 'enter' || state.phase === 'ready') return decision
  if (decision.messages.some(({ source }) => invokesSkill(source, 'loopx'))) return decision
  const why = state.phase === 'failed' ? state.failure.line : STILL_INSTALLING
  const text = `The user asked for /loopx, but LoopX is not ready. ${why} Tell the user this, and do not start the task.`
  return { ...decision, messages: [...decision.messages, pluginMessage(agent.session, 'LoopX is not ready', text)] }
}

/** Holds a `/loopx` until the install has ended. If there is no skill even then, the agent is told to say why. */
export function holdUntilInstalled(ctx: Context, progress: Progress): void {
  const ignore = (): void => undefined
  followActivity(ctx, {
    opened: ignore,
    closed: ignore,
    statusChanged: ignore,
    logged: ignore,
    // A throw of ours would drop the person's message. Stop only ends the wait: DSH acts on the signal itself.
    async beforeStep(step, next) {
      const asked = await Promise.resolve(step).then(asksForLoopx).catch(ignore)
      if (!asked) return next()
      await wait(ctx, progress, step).catch(ignore)
      const state = progress.state()
      const decision = await next()
      try {
        return explained(decision, state, step)
      } catch {
        return decision
      }
    },
  })
}

import { setTimeout as sleep } from 'node:timers/promises'
import pTimeout from 'p-timeout'
import { z } from 'zod'
import { registerCommands } from '../../platform/host/commands.ts'
import { beforeSteps, type Step, type StepDecision } from '../../platform/host/loop/activity.ts'
import { isUnlisted } from '../../platform/host/loop/agents.ts'
import { invokesSkill, isTyped, pluginMessage, textOf } from '../../platform/host/loop/messages.ts'
import { say, unloadSignal } from '../../platform/host/row.ts'
import type { Context } from '../../platform/host/types.ts'
import { setUp } from '../../platform/loopx/setup.ts'
import { healthyReceipt } from '../../platform/runtime/health.ts'
import { exposeLauncher } from '../../platform/runtime/index.ts'
import { parsePin } from '../../platform/runtime/versions.ts'
import { flag } from '../../platform/saved-settings/store.ts'
import { asFailure, type Failure, orUndefined } from '../../wire/failure.ts'
import { poll } from '../../wire/waiting.ts'
import { describe, initCommand } from './command.ts'

type BootstrapState = { phase: 'installing' | 'ready' } | { phase: 'failed'; failure: Failure }

export const Settings = z.strictObject({
  /** How long an install may hold back DSH's URL. */
  bootWaitMs: z.int().min(0).max(3_600_000).default(10_000),
  wheelhouse: z.string().nullish(),
  indexUrl: z.string().trim().nullish(),
  loopxVersion: z.string().nullish(),
  repairNotices: flag.default(true),
})

/** Installs LoopX where it is missing or damaged, at the start and at each /loopx-init. */
export async function bootstrapLoopx(ctx: Context, settings: z.infer<typeof Settings>): Promise<void> {
  const { env } = process
  const unloaded = unloadSignal(ctx)
  exposeLauncher(env)
  const loopxVersion = parsePin(settings.loopxVersion ?? undefined)

  let state: BootstrapState = { phase: 'ready' }
  let readyAt = 0
  const repair = shareJob(async (cancelled) => {
    const signal = AbortSignal.any([cancelled, unloaded])
    const before = state
    state = { phase: 'installing' }
    try {
      const sources = { wheelhouse: settings.wheelhouse ?? undefined, indexUrl: settings.indexUrl ?? undefined }
      const result = await setUp({ env, signal, loopxVersion, ...sources })
      readyAt = Date.now()
      state = { phase: 'ready' }
      return result
    } catch (error) {
      state = signal.aborted ? before : { phase: 'failed', failure: asFailure(error) }
      throw error
    }
  })
  registerCommands(ctx, initCommand(repair, settings.repairNotices))
  holdUntilInstalled(ctx, { state: () => state, readyAt: () => readyAt })

  if (!(await healthyReceipt(env, 'quick', loopxVersion))) {
    const reported = repair(unloaded).then(
      (result) => say(describe(result)),
      (error: unknown) => unloaded.aborted || say(`LoopX is not ready. ${asFailure(error).line}`),
    )
    const fallback = (): void => say('Still installing LoopX in the background. A /loopx typed meanwhile waits for it.')
    await pTimeout<unknown, void>(reported, { milliseconds: Math.max(1, settings.bootWaitMs), fallback })
  }
  // For other plugins: how the latest install or repair in this process went.
  if (!unloaded.aborted) ctx.provide('loopxBootstrap', { state: () => state })
}

interface Flight<T> {
  result: Promise<T>
  controller: AbortController
  callers: number
}

/** Callers that overlap share one run of `job`, which is cancelled only when all of them have left. */
export function shareJob<T>(job: (signal: AbortSignal) => Promise<T>): (signal: AbortSignal) => Promise<T> {
  let current: Flight<T> | undefined

  function start(): Flight<T> {
    const controller = new AbortController()
    // A cancelled run may still be cleaning up.
    const result = Promise.allSettled([current?.result])
      .then(() => job(controller.signal))
      .finally(() => {
        if (current === flight) current = undefined
      })
    const flight: Flight<T> = { result, controller, callers: 0 }
    return flight
  }

  return async (signal) => {
    signal.throwIfAborted()
    if (!current || current.controller.signal.aborted) current = start()
    const flight = current
    flight.callers++
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        if (--flight.callers === 0) flight.controller.abort(signal.reason)
        reject(signal.reason)
      }
      signal.addEventListener('abort', leave, { once: true })
      flight.result.then(resolve, reject).finally(() => signal.removeEventListener('abort', leave))
    })
  }
}

// DSH looks a typed `/loopx` up once, as its step begins. With no skill yet, the task would run as plain chat.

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
  // A throw of ours would drop the person's message. Stop only ends the wait: DSH acts on the signal itself.
  beforeSteps(ctx, async (step, next) => {
    const asked = await Promise.resolve(step).then(asksForLoopx).catch(ignore)
    if (!asked) return next()
    await wait(ctx, progress, step).catch(ignore)
    const state = progress.state()
    const decision = await next()
    return orUndefined(() => explained(decision, state, step)) ?? decision
  })
}

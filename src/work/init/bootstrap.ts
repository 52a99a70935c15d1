import pTimeout from 'p-timeout'
import { z } from 'zod'
import { registerCommands } from '../../platform/host/commands.ts'
import { flag } from '../../platform/host/flag.ts'
import { say } from '../../platform/host/row.ts'
import type { Context } from '../../platform/host/types.ts'
import { setUp } from '../../platform/loopx/setup.ts'
import { healthyReceipt } from '../../platform/runtime/health.ts'
import { exposeLauncher } from '../../platform/runtime/index.ts'
import type { Bootstrap, BootstrapState } from '../../platform/runtime/types.ts'
import { parsePin } from '../../platform/runtime/versions.ts'
import { asFailure } from '../../wire/failure.ts'
import { describe, initCommand } from './command.ts'
import { holdUntilInstalled } from './hold.ts'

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
  const unloaded = new AbortController()
  ctx.effect(() => () => unloaded.abort())
  exposeLauncher(env)
  const loopxVersion = parsePin(settings.loopxVersion ?? undefined)

  let state: BootstrapState = { phase: 'ready' }
  let readyAt = 0
  const repair = shareJob(async (cancelled) => {
    const signal = AbortSignal.any([cancelled, unloaded.signal])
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
    const reported = repair(unloaded.signal).then(
      (result) => say(describe(result)),
      (error: unknown) => unloaded.signal.aborted || say(`LoopX is not ready. ${asFailure(error).line}`),
    )
    const fallback = (): void => say('Still installing LoopX in the background. A /loopx typed meanwhile waits for it.')
    await pTimeout<unknown, void>(reported, { milliseconds: Math.max(1, settings.bootWaitMs), fallback })
  }
  if (!unloaded.signal.aborted) ctx.provide('loopxBootstrap', { state: () => state } satisfies Bootstrap)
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

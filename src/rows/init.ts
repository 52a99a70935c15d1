import pTimeout from 'p-timeout'
import { z } from 'zod'
import { registerCommands } from '../platform/host/commands.ts'
import { flag } from '../platform/host/flag.ts'
import { defineRow, say } from '../platform/host/row.ts'
import { setUp } from '../platform/loopx/setup.ts'
import { healthyReceipt } from '../platform/runtime/health.ts'
import { exposeLauncher } from '../platform/runtime/index.ts'
import type { Bootstrap, BootstrapState } from '../platform/runtime/types.ts'
import { parsePin } from '../platform/runtime/versions.ts'
import { asFailure } from '../wire/failure.ts'
import { describe, initCommand } from '../work/init/command.ts'
import { holdUntilInstalled } from '../work/init/hold.ts'
import { shareJob } from '../work/init/shared-job.ts'

export const name = 'loopx-init-command'

const Settings = z.strictObject({
  /** How long an install may hold back DSH's URL. */
  bootWaitMs: z.int().min(0).max(3_600_000).default(10_000),
  wheelhouse: z.string().nullish(),
  indexUrl: z.string().trim().nullish(),
  loopxVersion: z.string().nullish(),
  repairNotices: flag.default(true),
})

export const apply = defineRow(name, Settings, async (ctx, settings) => {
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
})

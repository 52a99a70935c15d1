import { setTimeout as sleep } from 'node:timers/promises'
import { whenBooted } from '../platform/host/loop/agents.ts'
import { guarded, withServices } from '../platform/host/row.ts'
import type { Context } from '../platform/host/types.ts'
import { createRuntime } from '../platform/runtime/index.ts'
import { defineAdjustableRow } from '../platform/saved-settings/store.ts'
import { sharedGate } from '../turns/gate.ts'
import { addFallback } from '../work/resume/fallback.ts'
import { compactOverflows } from '../work/resume/overflow.ts'
import { Resumer } from '../work/resume/resumer.ts'
import { Settings } from '../work/resume/settings.ts'
import { Sleepers } from '../work/resume/sleepers.ts'

export const name = 'loopx-autoresume'

export const apply = defineAdjustableRow(name, Settings, (row, settings) => {
  // A headless run has no web server, so it claims nothing.
  withServices(row, ['webServer', 'agents'], (ctx) => {
    const gate = sharedGate(ctx)
    const resumer = new Resumer(ctx, gate, settings)
    ctx.effect(() => gate.on('stateChanged', (conversation) => resumer.follow(conversation)))
    ctx.effect(() => gate.addProposer('resume', resumer))
    compactOverflows(ctx, gate)
    addFallback(ctx, gate, settings)
    ctx.effect(() => {
      const unloaded = new AbortController()
      guarded('Looking for cut turns', scan)(
        ctx,
        { resumer, sleepers: new Sleepers(gate, createRuntime()) },
        settings,
        unloaded.signal,
      )
      return () => unloaded.abort()
    })
  })
})

async function scan(
  ctx: Context,
  { resumer, sleepers }: { resumer: Resumer; sleepers: Sleepers },
  settings: Settings,
  signal: AbortSignal,
): Promise<void> {
  await whenBooted(ctx)
  const deadline = Date.now() + settings.bootGraceMs
  await sleep(settings.initialDelayMs, undefined, { ref: false })
  if (signal.aborted) return
  await resumer.pickUp(signal)
  await sleepers.load()
  while (!signal.aborted && (sleepers.any || Date.now() < deadline)) {
    for (const id of await sleepers.resumed(signal)) await resumer.pickUpSleeper(id)
    await sleep(settings.pollIntervalMs, undefined, { ref: false })
    if (!signal.aborted && Date.now() < deadline) await resumer.pickUp(signal)
  }
}

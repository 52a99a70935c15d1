import { sharedGoals } from '../goal/service.ts'
import { guarded, unloadSignal, withServices } from '../platform/host/row.ts'
import { defineAdjustableRow } from '../platform/saved-settings/store.ts'
import { runOfThisDsh } from '../turns/runs.ts'
import { addFallback, compactOverflows } from '../work/resume/recovery.ts'
import { pickUpAfterBoot, Resumer } from '../work/resume/resumer.ts'
import { Settings } from '../work/resume/settings.ts'

export const name = 'loopx-autoresume'

export const apply = defineAdjustableRow(name, Settings, (row, settings) => {
  // A headless run has no web server, so it claims nothing.
  withServices(row, ['webServer', 'agents'], (ctx) => {
    const goals = sharedGoals(ctx)
    const { gate } = goals
    const resumer = new Resumer(ctx, gate, settings)
    ctx.effect(() => gate.on('stateChanged', (conversation) => resumer.follow(conversation)))
    ctx.effect(() => gate.addProposer('resume', resumer))
    compactOverflows(ctx, goals)
    addFallback(ctx, goals, settings)
    if (!runOfThisDsh())
      guarded('Looking for cut turns', pickUpAfterBoot)(ctx, goals, resumer, settings, unloadSignal(ctx))
  })
})

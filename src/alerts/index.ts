import { z } from 'zod'
import { registerCommands, takesNoArguments } from '../host/commands.ts'
import { readCredential } from '../host/credentials.ts'
import { flag } from '../host/flag.ts'
import { whenBooted } from '../host/loop/agents.ts'
import { guarded } from '../host/row.ts'
import type { Context } from '../host/types.ts'
import { sharedGoalRecords } from '../record/keeper.ts'
import { createRuntime } from '../runtime/index.ts'
import { defineAdjustableRow } from '../saved-settings/adjustable-row.ts'
import { ALERTS, type Alerts } from '../shared/alerts/service.ts'
import { Targets } from '../shared/alerts/target.ts'
import { ALERT_WORDS } from '../shared/alerts/words.ts'
import { readDetail } from './detail.ts'
import { Notifier } from './notifier.ts'

const Settings = z.strictObject({
  targets: Targets.default([]),
  detail: flag.default(false),
  outageAfterMs: z
    .int()
    .min(0)
    .max(86_400_000)
    .default(30 * 60_000),
})

export const name = 'loopx-alerts'

export const apply = defineAdjustableRow(name, Settings, (ctx, settings) => {
  const records = sharedGoalRecords(ctx)
  const runtime = createRuntime()
  const notifier = new Notifier({
    settings: () => settings,
    records,
    async readSecret(secretName) {
      // An alert that is due at the start may be ready before DSH's credentials are.
      await whenBooted(ctx)
      return readCredential(ctx, secretName)
    },
    readDetail: (record, signal) => readDetail(record, runtime, signal),
  })
  ctx.effect(() => () => notifier.close())
  ctx.effect(() => records.onChange((record) => notifier.follow(record)))
  ctx.provide(ALERTS, {
    test: (targets) => notifier.test(targets),
    failures: () => notifier.failures(),
  } satisfies Alerts)
  addTestCommand(ctx, notifier)
  guarded('Looking for unsent alerts', () => notifier.catchUp())()
})

function addTestCommand(ctx: Context, alerts: Alerts): void {
  registerCommands(ctx, {
    name: 'loopx-alert-test',
    description: 'Send a test message to each alert target, and give each result',
    hint: 'no arguments',
    // Someone will paste a URL after it.
    recordInput: false,
    async run({ input, language }) {
      if (input) throw takesNoArguments('loopx-alert-test', language)
      const words = ALERT_WORDS[language]
      const results = await alerts.test()
      if (results.length === 0) return words.noTargets
      const lines = results.map(({ kind, text }, index) => `${index + 1}. ${kind}: ${text}`)
      return [words.tested(results.filter(({ ok }) => ok).length, results.length), ...lines].join('\n')
    },
  })
}

import { z } from 'zod'
import { sharedGoals } from '../goal/service.ts'
import { registerCommands, withoutArguments } from '../platform/host/commands.ts'
import { readCredential, whenBooted } from '../platform/host/profile.ts'
import { guarded } from '../platform/host/row.ts'
import type { Context } from '../platform/host/types.ts'
import { defineAdjustableRow, flag } from '../platform/saved-settings/store.ts'
import { readDetail } from '../views/alerts/message.ts'
import { Notifier } from '../views/alerts/notifier.ts'
import { ALERTS, type Alerts, Targets } from '../wire/alerts/target.ts'
import { ALERT_WORDS } from '../wire/alerts/words.ts'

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
  const goals = sharedGoals(ctx)
  const notifier = new Notifier({
    settings: () => settings,
    goals,
    async readSecret(secretName) {
      // An alert that is due at the start may be ready before DSH's credentials are.
      await whenBooted(ctx)
      return readCredential(ctx, secretName)
    },
    readDetail: (record, signal) => readDetail(record, goals.runtime, signal),
  })
  ctx.effect(() => () => notifier.close())
  ctx.effect(() => goals.onChange((record) => notifier.follow(record)))
  ctx.provide(ALERTS, {
    test: (targets) => notifier.test(targets),
    sendNow: (record) => notifier.sendNow(record),
    lastFailures: () => notifier.lastFailures(),
    failures: () => notifier.failures(),
  } satisfies Alerts)
  addTestCommand(ctx, notifier)
  guarded('Looking for unsent alerts', () => notifier.catchUp())()
})

function addTestCommand(ctx: Context, alerts: Alerts): void {
  const description = 'Send a test message to each alert target, and give each result'
  const command = withoutArguments('loopx-alert-test', description, async ({ language }) => {
    const words = ALERT_WORDS[language]
    const results = await alerts.test()
    if (results.length === 0) return words.noTargets
    const lines = results.map(({ kind, text }, index) => `${index + 1}. ${kind}: ${text}`)
    return [words.tested(results.filter(({ ok }) => ok).length, results.length), ...lines].join('\n')
  })
  // Someone will paste a URL after it.
  registerCommands(ctx, { ...command, recordInput: false })
}

import { offersModel } from '../../platform/host/loop/requests.ts'
import type { Context } from '../../platform/host/types.ts'
import { type Endpoint, endpoint } from '../../platform/host/web/channel.ts'
import type { SavedSettings } from '../../platform/saved-settings/store.ts'
import { notePageLanguage } from '../../platform/system/language.ts'
import { ALERTS, type Alerts } from '../../wire/alerts/service.ts'
import type { Target } from '../../wire/alerts/target.ts'
import {
  ReadRequest,
  SaveReply,
  SaveRequest,
  SettingsView,
  type TargetForm,
  TestReply,
  TestRequest,
} from '../../wire/settings/wire.ts'
import { readTyped } from './form.ts'
import { saveEdits, viewOf } from './save.ts'

export function settingsEndpoints(ctx: Context, saved: SavedSettings): Record<'read' | 'save' | 'test', Endpoint> {
  return {
    read: endpoint(ReadRequest, SettingsView, async () => {
      saved.refresh()
      return viewOf(saved)
    }),
    save: endpoint(SaveRequest, SaveReply, ({ edits }, signal) =>
      saved.exclusively(signal, () => saveEdits(saved, edits, (route) => offersModel(ctx, route))),
    ),
    test: endpoint(TestRequest, TestReply, async ({ targets, language }) => {
      // The alerts row words the message and the results.
      await notePageLanguage(language)
      return sendTest(saved, ctx.get(ALERTS) as Alerts | undefined, targets)
    }),
  }
}

async function sendTest(saved: SavedSettings, alerts: Alerts | undefined, forms?: TargetForm[]): Promise<TestReply> {
  const row = saved.rowOf('targets')
  if (!row || !alerts) return { problems: [{ key: 'targets', why: 'off' }], results: [] }
  if (!forms) return { problems: [], results: await alerts.test() }
  if (row.isLocked('targets')) return { problems: [{ key: 'targets', why: 'locked' }], results: [] }
  const { parsed, problems } = readTyped(row, 'targets', forms)
  return { problems, results: problems.length === 0 ? await alerts.test(parsed as Target[]) : [] }
}

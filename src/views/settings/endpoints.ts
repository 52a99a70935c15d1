// Shows the settings, saves the person's edits (all of them or none), and sends a test alert.

import { isDeepStrictEqual } from 'node:util'
import { offersModel } from '../../platform/host/profile.ts'
import type { Context } from '../../platform/host/types.ts'
import { type Endpoint, endpoint } from '../../platform/host/web/channel.ts'
import type { NewValues, SavedSettings } from '../../platform/saved-settings/store.ts'
import { notePageLanguage } from '../../platform/system/language.ts'
import { ALERTS, type Alerts, type Target } from '../../wire/alerts/target.ts'
import { SETTING_KEYS, type SettingKey } from '../../wire/settings/fields.ts'
import type { Edits, Problem, TargetForm } from '../../wire/settings/wire.ts'
import { ReadRequest, SaveReply, SaveRequest, SettingsView, TestReply, TestRequest } from '../../wire/settings/wire.ts'
import { modelName, type NamedModel, type Reading, readTyped, shownValue } from './form.ts'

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

export type OffersModel = (route: { provider: string; model: string }) => Promise<boolean>

export function viewOf(saved: SavedSettings): SettingsView {
  const settings: SettingsView['settings'] = {}
  for (const key of SETTING_KEYS) {
    const row = saved.rowOf(key)
    if (row) settings[key] = { value: shownValue(row, key), locked: row.isLocked(key), ignored: row.isIgnored(key) }
  }
  return { settings, fileIsDamaged: saved.isDamaged }
}

/** Only within `saved.exclusively`. */
async function saveEdits(saved: SavedSettings, edits: Edits, offers: OffersModel): Promise<SaveReply> {
  const values: NewValues = {}
  const problems: Problem[] = []
  for (const key of SETTING_KEYS) {
    const edit = edits[key]
    if (!edit) continue
    const { value, parsed, problems: found } = readEdit(saved, key, edit)
    values[key] = value
    problems.push(...found)
    if (key === 'fallbackModels' && parsed) problems.push(...(await unofferedModels(parsed as NamedModel[], offers)))
  }
  const setAside = problems.length === 0 ? await saved.write(values) : undefined
  return { view: viewOf(saved), problems, ...(setAside && { setAside }) }
}

function readEdit(saved: SavedSettings, key: SettingKey, { value, seen }: NonNullable<Edits[SettingKey]>): Reading {
  const row = saved.rowOf(key)
  const refused = (why: Problem['why']): Reading => ({ problems: [{ key, why }] })
  if (!row) return refused('off')
  if (row.isLocked(key)) return refused('locked')
  return isDeepStrictEqual(seen, shownValue(row, key)) ? readTyped(row, key, value) : refused('changed_elsewhere')
}

/** A slip would otherwise show only in the night's outage. A model alone belongs to each goal's own provider. */
async function unofferedModels(models: NamedModel[], offers: OffersModel): Promise<Problem[]> {
  for (const { provider, model } of models) {
    if (!provider || (await offers({ provider, model }))) continue
    return [{ key: 'fallbackModels', why: 'not_offered', model: modelName({ provider, model }) }]
  }
  return []
}

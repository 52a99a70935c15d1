// Shows the settings, saves the person's edits (all of them or none), and sends a test alert.

import { isDeepStrictEqual } from 'node:util'
import { listModels } from '../../platform/host/model-catalog.ts'
import type { Context } from '../../platform/host/types.ts'
import { type Endpoint, endpoint } from '../../platform/host/web/channel.ts'
import type { NewValues, SavedSettings } from '../../platform/saved-settings/store.ts'
import { notePageLanguage } from '../../platform/system/language.ts'
import { ALERTS, type Alerts, type Target } from '../../wire/alerts/target.ts'
import { SETTING_KEYS, type SettingKey } from '../../wire/settings/fields.ts'
import type { Edits, Problem, TargetForm } from '../../wire/settings/wire.ts'
import {
  ModelsReply,
  ReadRequest,
  SaveReply,
  SaveRequest,
  SettingsView,
  TestReply,
  TestRequest,
} from '../../wire/settings/wire.ts'
import { modelName, type NamedModel, nameOf, type Reading, readTyped, shownValue } from './form.ts'

export function settingsEndpoints(
  ctx: Context,
  saved: SavedSettings,
): Record<'read' | 'models' | 'save' | 'test', Endpoint> {
  return {
    read: endpoint(ReadRequest, SettingsView, async () => {
      saved.refresh()
      return viewOf(ctx, saved)
    }),
    models: endpoint(ReadRequest, ModelsReply, async () =>
      [...(await listModels(ctx))].flatMap(([provider, models]) =>
        models.map((model) => modelName({ provider, model })),
      ),
    ),
    save: endpoint(SaveRequest, SaveReply, ({ edits }, signal) =>
      saved.exclusively(signal, () => saveEdits(ctx, saved, edits)),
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

async function viewOf(ctx: Context, saved: SavedSettings): Promise<SettingsView> {
  const settings: SettingsView['settings'] = {}
  for (const key of SETTING_KEYS) {
    const row = saved.rowOf(key)
    if (row) settings[key] = { value: shownValue(row, key), locked: row.isLocked(key), ignored: row.isIgnored(key) }
  }
  const targets = (saved.rowOf('targets')?.current.targets ?? []) as Target[]
  const failures = (await (ctx.get(ALERTS) as Alerts | undefined)?.lastFailures()) ?? []
  const failed = targets.flatMap((target, index) => (failures[index] ? [[nameOf(target), failures[index]]] : []))
  return { settings, fileIsDamaged: saved.isDamaged, failedAlerts: Object.fromEntries(failed) }
}

/** Only within `saved.exclusively`. */
async function saveEdits(ctx: Context, saved: SavedSettings, edits: Edits): Promise<SaveReply> {
  const values: NewValues = {}
  const problems: Problem[] = []
  for (const key of SETTING_KEYS) {
    const edit = edits[key]
    if (!edit) continue
    const { value, parsed, problems: found } = readEdit(saved, key, edit)
    values[key] = value
    problems.push(...found)
    if (key === 'fallbackModels' && parsed)
      problems.push(...(await unofferedModels(ctx, saved, parsed as NamedModel[])))
  }
  const setAside = problems.length === 0 ? await saved.write(values) : undefined
  return { view: await viewOf(ctx, saved), problems, ...(setAside && { setAside }) }
}

function readEdit(saved: SavedSettings, key: SettingKey, { value, seen }: NonNullable<Edits[SettingKey]>): Reading {
  const row = saved.rowOf(key)
  const refused = (why: Problem['why']): Reading => ({ problems: [{ key, why }] })
  if (!row) return refused('off')
  if (row.isLocked(key)) return refused('locked')
  return isDeepStrictEqual(seen, shownValue(row, key)) ? readTyped(row, key, value) : refused('changed_elsewhere')
}

/** A slip would otherwise show only in the night's outage. A name that is in force stays, listed or not. */
async function unofferedModels(ctx: Context, saved: SavedSettings, models: NamedModel[]): Promise<Problem[]> {
  const inForce = ((saved.rowOf('fallbackModels')?.current.fallbackModels ?? []) as NamedModel[]).map(modelName)
  const catalog = await listModels(ctx)
  const isOffered = ({ provider, model }: NamedModel): boolean => {
    // A model alone belongs to each goal's own provider, which may be any.
    const listed = provider ? catalog.get(provider) : [...catalog.values()].flat()
    return listed !== undefined && (listed.length === 0 || listed.includes(model))
  }
  const unknown = models.find((each) => !inForce.includes(modelName(each)) && !isOffered(each))
  return unknown ? [{ key: 'fallbackModels', why: 'not_offered', model: modelName(unknown) }] : []
}

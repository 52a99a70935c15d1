// One setting: its name, its control, and what there is to say about it.

import { type ReactNode, useId, useState } from 'react'
import { ROW_OF, type SettingKey } from '../../../wire/settings/fields.ts'
import type { FormValue, Problem } from '../../../wire/settings/wire.ts'
import type { SettingsStore, State } from './store.ts'
import type { SettingsWords } from './words.ts'

export interface Form {
  store: SettingsStore
  state: State
  t: SettingsWords
}

export interface FieldProps {
  form: Form
  name: SettingKey
}

interface ControlProps {
  id: string
  disabled: boolean
  'aria-describedby': string
  'aria-invalid': boolean
}

const RECALL_MODES = ['auto', 'conversation', 'turn', 'off'] as const
const WITH_OWN_CURE = ['budget', 'answerTimeoutMs', 'maxRunningGoals', 'queueBudget'] as const

export function formValue({ edits, view }: State, name: SettingKey): FormValue | undefined {
  const shown = view?.settings[name]
  return shown?.locked ? shown.value : (edits[name]?.value ?? shown?.value)
}

export function TextField({
  form,
  name,
  placeholder,
  children,
}: FieldProps & { placeholder: string; children?: ReactNode }): ReactNode {
  return (
    <Field form={form} name={name}>
      {(props) => (
        <>
          <input
            {...props}
            type="text"
            autoComplete="off"
            spellCheck={false}
            placeholder={placeholder}
            value={formValue(form.state, name) as string}
            onChange={(event) => form.store.edit(name, event.target.value)}
          />
          {children}
        </>
      )}
    </Field>
  )
}

/** The names can be typed, or added from those that DSH offers. */
export function FallbackField({ form }: { form: Form }): ReactNode {
  const { state, store, t } = form
  const [chosen, choose] = useState<string>()
  const names = (formValue(state, 'fallbackModels') as string).split(/[\s,;，；、]+/).filter(Boolean)
  const offered = state.models?.filter((model) => !names.includes(model)) ?? []
  const model = offered.find((each) => each === chosen) ?? offered[0]
  return (
    <TextField form={form} name="fallbackModels" placeholder={t.none}>
      {model && !state.view?.settings.fallbackModels?.locked && (
        <div className="loopx-set-actions loopx-set-models">
          <select aria-label={t.offeredModels} value={model} onChange={({ target }) => choose(target.value)}>
            {offered.map((each) => (
              <option key={each}>{each}</option>
            ))}
          </select>
          <button type="button" onClick={() => store.edit('fallbackModels', [...names, model].join(', '))}>
            {t.addModel}
          </button>
        </div>
      )}
    </TextField>
  )
}

export function SwitchField({ form, name }: FieldProps): ReactNode {
  const isOn = formValue(form.state, name) === true
  return (
    <Field form={form} name={name}>
      {(props) => (
        <button
          {...props}
          type="button"
          role="switch"
          aria-checked={isOn}
          onClick={() => form.store.edit(name, !isOn)}
        />
      )}
    </Field>
  )
}

export function RecallField({ form }: { form: Form }): ReactNode {
  return (
    <Field form={form} name="recall">
      {(props) => (
        <select
          {...props}
          value={formValue(form.state, 'recall') as string}
          onChange={(event) => form.store.edit('recall', event.target.value)}
        >
          {RECALL_MODES.map((mode) => (
            <option key={mode} value={mode}>
              {form.t[`recall.${mode}`]}
            </option>
          ))}
        </select>
      )}
    </Field>
  )
}

function Field({ form, name, children }: FieldProps & { children(props: ControlProps): ReactNode }): ReactNode {
  const id = useId()
  const { state, t } = form
  const control = children({
    id,
    disabled: state.view?.settings[name]?.locked ?? false,
    'aria-describedby': `${id}-hint ${id}-notes`,
    'aria-invalid': state.problems.some(({ key }) => key === name),
  })
  return (
    <div className="loopx-set-field">
      <div>
        <label htmlFor={id}>{t[name]}</label>
        <small id={`${id}-hint`}>{t[`${name}.hint`]}</small>
      </div>
      {control}
      <Notes id={`${id}-notes`} form={form} name={name} />
    </div>
  )
}

/** That it is locked, that its saved value is ignored, or why it was refused. */
export function Notes({ id, form, name }: FieldProps & { id?: string }): ReactNode {
  const { state, t } = form
  const shown = state.view?.settings[name]
  const problem = state.problems.find(({ key, target }) => key === name && target === undefined)
  return (
    <div id={id} className="loopx-set-notes">
      {shown?.locked && <small data-locked>{t.locked(ROW_OF[name])}</small>}
      {shown?.ignored && <small data-bad>{t.ignored}</small>}
      {problem && problem.why !== 'locked' && <small data-bad>{explain(problem, form)}</small>}
    </div>
  )
}

export function explain({ key, why, model = '', field }: Problem, { state, t }: Form): string {
  if (why === 'changed_elsewhere') return t[why](describe(state.view?.settings[key]?.value, key, t))
  const explained = WITH_OWN_CURE.find((each) => each === key)
  if (why === 'invalid' && explained) return t[`${explained}.invalid`]
  if (why === 'invalid' && field === 'url') return t['url.invalid']
  if (why === 'not_offered') return t[why](model)
  return why === 'locked' || why === 'off' ? t[why](ROW_OF[key]) : t[why]
}

function describe(value: FormValue | undefined, key: SettingKey, t: Form['t']): string {
  if (typeof value === 'boolean') return value ? t.isOn : t.isOff
  if (key === 'recall') return t[`recall.${value as (typeof RECALL_MODES)[number]}`]
  return (Array.isArray(value) ? value.map(({ kind }) => t[`kind.${kind}`]).join(', ') : value) || t.none
}

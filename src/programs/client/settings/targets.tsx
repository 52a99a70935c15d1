// The list of alert targets, and its test.
import { type ReactNode, useId, useRef } from 'react'
import { type Field, KIND_NAMES, KINDS, type Kind, MAX_TARGETS } from '../../../wire/alerts/kinds.ts'
import { describeProblem } from '../../../wire/alerts/words.ts'
import { formatDate } from '../../../wire/format.ts'
import type { TargetForm } from '../../../wire/settings/wire.ts'
import { explain, type Form, formValue, Notes } from './field.tsx'

const blankTarget = (kind: Kind): TargetForm => ({ kind, url: '', secret: '', token: '', chatId: '' })

export function Targets({ form }: { form: Form }): ReactNode {
  const { state, store, t } = form
  const addButton = useRef<HTMLButtonElement>(null)
  const targets = formValue(state, 'targets') as TargetForm[]
  const isLocked = state.view?.settings.targets?.locked ?? false
  const isFull = targets.length >= MAX_TARGETS

  function replace(index: number, target: TargetForm | undefined): void {
    const edited = targets.flatMap((each, at) => (at === index ? (target ?? []) : each))
    store.edit('targets', edited)
    // The button that had the focus is gone.
    if (!target) addButton.current?.focus()
  }

  return (
    <div className="loopx-set-targets">
      <small>{t['targets.hint']}</small>
      {targets.map((target, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a target is known by its place, and keeps no state of its own
        <TargetCard key={index} {...{ form, target, index, isLocked }} onChange={(next) => replace(index, next)} />
      ))}
      <Notes form={form} name="targets" />
      <div className="loopx-set-actions">
        {!isLocked && (
          <button
            ref={addButton}
            type="button"
            aria-disabled={isFull}
            onClick={() => isFull || store.edit('targets', [...targets, blankTarget(t.firstKind)])}
          >
            {t.addTarget}
          </button>
        )}
        {targets.length > 0 && (
          <button type="button" aria-disabled={!!state.busy} onClick={() => store.test(t.language)}>
            {state.busy === 'test' ? t.testing : t.test}
          </button>
        )}
      </div>
    </div>
  )
}

interface CardProps {
  form: Form
  target: TargetForm
  index: number
  isLocked: boolean
  /** Undefined removes it. */
  onChange(target: TargetForm | undefined): void
}

function TargetCard(props: CardProps): ReactNode {
  const { form, target, index, isLocked, onChange } = props
  const { t } = form
  const result = form.state.results?.[index] ?? failedAlertOf(target, form)
  const number = index + 1
  return (
    <fieldset disabled={isLocked} aria-label={t.target(number)}>
      <div className="loopx-set-actions">
        <select
          aria-label={t.kind}
          value={target.kind}
          onChange={(event) => onChange(withKind(target, event.target.value as Kind))}
        >
          {KIND_NAMES.map((kind) => (
            <option key={kind} value={kind}>
              {t[`kind.${kind}`]}
            </option>
          ))}
        </select>
        {!isLocked && (
          <button type="button" data-quiet aria-label={t.removeTarget(number)} onClick={() => onChange(undefined)}>
            {t.remove}
          </button>
        )}
      </div>
      {KINDS[target.kind].fields.map((field) => (
        <TargetField key={field.name} {...props} field={field} />
      ))}
      <small role="status" data-tone={result && (result.ok ? 'good' : 'bad')}>
        {result?.text}
      </small>
    </fieldset>
  )
}

/** A test says more, and a new address makes another target. */
function failedAlertOf({ savedAs = '', url }: TargetForm, { state, t }: Form): { ok: false; text: string } | undefined {
  const failed = url === null ? state.view?.failedAlerts[savedAs] : undefined
  return (
    failed && {
      ok: false,
      text: t.alertFailed(formatDate(failed.time, t.language), describeProblem(failed, t.language)),
    }
  )
}

/** What was typed stays where the new kind has a field for it. What is saved does not carry over. */
function withKind(target: TargetForm, kind: Kind): TargetForm {
  const typed = KINDS[kind].fields.map(({ name }) => [name, target[name] ?? ''])
  return { ...target, ...blankTarget(kind), ...Object.fromEntries(typed) }
}

function TargetField({ form, target, index, isLocked, onChange, field }: CardProps & { field: Field }): ReactNode {
  const id = useId()
  const { state, t } = form
  const { name, required } = field
  const value = target[name]
  const saved = (state.view?.settings.targets?.value as TargetForm[] | undefined)?.find(
    ({ savedAs, kind }) => savedAs === target.savedAs && kind === target.kind,
  )
  // A target needs a URL, so emptying that field goes back to the saved one.
  const emptied = saved?.[name] === null && name === 'url' ? null : ''
  const problem = state.problems.find((each) => each.key === 'targets' && each.target === index && each.field === name)
  const example = name === 'url' ? KINDS[target.kind].example : ''
  return (
    <div className="loopx-set-part">
      <label htmlFor={id}>{required ? t[`field.${name}`] : t.optional(t[`field.${name}`])}</label>
      <input
        id={id}
        type="text"
        autoComplete="off"
        spellCheck={false}
        aria-invalid={!!problem}
        aria-describedby={`${id}-problem`}
        placeholder={value === null ? (isLocked ? t.isSet : t.isSaved) : example}
        value={value ?? ''}
        onChange={(event) => onChange({ ...target, [name]: event.target.value || emptied })}
      />
      {value === null && !required && !isLocked && (
        <button
          type="button"
          data-quiet
          aria-label={t.clearField(t[`field.${name}`])}
          onClick={() => onChange({ ...target, [name]: '' })}
        >
          {t.clear}
        </button>
      )}
      <small id={`${id}-problem`} data-bad>
        {problem && explain(problem, form)}
      </small>
    </div>
  )
}

import { type ReactNode, useEffect, useRef, useSyncExternalStore } from 'react'
import { ROW_OF, type SettingKey } from '../../../wire/settings/fields.ts'
import { type Form, RecallField, SwitchField, TextField } from './field.tsx'
import { Targets } from './targets.tsx'
import type { TextKey } from './text.en.ts'

export function SettingsSection({ store, t }: Omit<Form, 'state'>): ReactNode {
  const state = useSyncExternalStore(store.subscribe, store.get)
  const element = useRef<HTMLFormElement>(null)
  const form = { store, state, t }

  useEffect(() => {
    void store.load()
    window.addEventListener('focus', store.load)
    return () => window.removeEventListener('focus', store.load)
  }, [store])

  useEffect(() => {
    if (state.outcome === 'notSaved') element.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus()
  }, [state.outcome])

  const hasEdits = Object.keys(state.edits).length > 0
  return (
    <form
      ref={element}
      className="loopx-set"
      aria-label={t('title')}
      onSubmit={(event) => {
        event.preventDefault()
        if (hasEdits) void store.save()
      }}
    >
      <h2>{t('title')}</h2>
      {state.view?.fileIsDamaged && <p role="alert">{t('damaged')}</p>}
      {state.view ? (
        <>
          <Groups form={form} />
          <Footer form={form} hasEdits={hasEdits} />
        </>
      ) : (
        <p role={state.trouble ? 'alert' : 'status'}>{t(state.trouble ?? 'loading')}</p>
      )}
    </form>
  )
}

function Groups({ form }: { form: Form }): ReactNode {
  return (
    <>
      <Group form={form} title="group.goals" of="budget">
        <TextField form={form} name="budget" placeholder="none" />
        <TextField form={form} name="answerTimeoutMs" placeholder="answerTimeoutMs.default" />
        <SwitchField form={form} name="keepAwake" />
      </Group>
      <Group form={form} title="group.outages" of="fallbackModels">
        <TextField form={form} name="fallbackModels" placeholder="none" />
      </Group>
      <Group form={form} title="group.alerts" of="targets">
        <Targets form={form} />
        <SwitchField form={form} name="detail" />
      </Group>
      <Group form={form} title="group.memory" of="capture">
        <SwitchField form={form} name="capture" />
        <RecallField form={form} />
        <SwitchField form={form} name="promoteSnapshots" />
      </Group>
    </>
  )
}

/** The settings of the row that `of` belongs to. */
function Group({
  form,
  title,
  of,
  children,
}: {
  form: Form
  title: TextKey
  of: SettingKey
  children: ReactNode
}): ReactNode {
  const { state, t } = form
  return (
    <section aria-label={t(title)}>
      <h3>{t(title)}</h3>
      {state.view?.settings[of] ? children : <p>{t('off', { row: ROW_OF[of] })}</p>}
    </section>
  )
}

function Footer({ form: { store, state, t }, hasEdits }: { form: Form; hasEdits: boolean }): ReactNode {
  const { trouble, outcome, setAside, busy } = state
  const saved = setAside ? t('savedAside', { file: setAside }) : t('saved')
  const problem = trouble ?? (outcome === 'notSaved' ? outcome : undefined)
  const status = hasEdits ? t('unsaved') : outcome === 'saved' && saved
  return (
    <footer className="loopx-set-actions">
      <div>
        <small role="alert" data-bad>
          {problem && t(problem)}
        </small>
        <small role="status">{!problem && status}</small>
      </div>
      <button type="button" aria-disabled={!hasEdits} onClick={() => store.discard()}>
        {t('discard')}
      </button>
      <button type="submit" aria-disabled={!hasEdits || !!busy}>
        {t('save')}
      </button>
    </footer>
  )
}

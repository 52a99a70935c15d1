import { type PropsWithChildren, type ReactNode, useEffect, useRef, useSyncExternalStore } from 'react'
import { ROW_OF, SETTINGS_CHANNEL, type SettingKey } from '../../../wire/settings/fields.ts'
import { openChannel } from '../channel.ts'
import { addPart, type Page } from '../page.ts'
import { FallbackField, type Form, RecallField, SwitchField, TextField } from './field.tsx'
import { SettingsStore } from './store.ts'
import { css } from './style.ts'
import { Targets } from './targets.tsx'
import { SETTINGS_WORDS } from './words.ts'

export function addSettingsSection(page: Page): void {
  const store = new SettingsStore(openChannel(page.connection, SETTINGS_CHANNEL))
  const component = ({ t }: Pick<Form, 't'>): ReactNode => <SettingsSection store={store} t={t} />
  const addView = addPart(page, { id: 'loopx-settings', words: SETTINGS_WORDS, css })
  // After DSH's own sections.
  addView({ slot: 'settings.section', order: 100, label: (t) => t.title, component })
}

function SettingsSection({ store, t }: Omit<Form, 'state'>): ReactNode {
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
      aria-label={t.title}
      onSubmit={(event) => {
        event.preventDefault()
        if (hasEdits) void store.save()
      }}
    >
      <h2>{t.title}</h2>
      {state.view?.fileIsDamaged && <p role="alert">{t.damaged}</p>}
      {state.view ? (
        <>
          <Groups form={form} />
          <Footer form={form} hasEdits={hasEdits} />
        </>
      ) : (
        <p role={state.trouble ? 'alert' : 'status'}>{t[state.trouble ?? 'loading']}</p>
      )}
    </form>
  )
}

function Groups({ form }: { form: Form }): ReactNode {
  const { t } = form
  return (
    <>
      <Group form={form} title={t['group.goals']} of="budget">
        <TextField form={form} name="budget" placeholder={t['budget.unset']} />
        <TextField form={form} name="answerTimeoutMs" placeholder={t['answerTimeoutMs.default']} />
        <SwitchField form={form} name="keepAwake" />
      </Group>
      <Group form={form} title={t['group.queue']} of="maxRunningGoals">
        <TextField form={form} name="maxRunningGoals" placeholder="2" />
        <TextField form={form} name="queueBudget" placeholder={t['queueBudget.unset']} />
      </Group>
      <Group form={form} title={t['group.outages']} of="fallbackModels">
        <FallbackField form={form} />
      </Group>
      <Group form={form} title={t['group.alerts']} of="targets">
        <Targets form={form} />
        <SwitchField form={form} name="detail" />
      </Group>
      <Group form={form} title={t['group.memory']} of="capture">
        <SwitchField form={form} name="capture" />
        <RecallField form={form} />
        <SwitchField form={form} name="promoteSnapshots" />
      </Group>
    </>
  )
}

interface GroupProps extends PropsWithChildren {
  form: Form
  title: string
  of: SettingKey
}

/** The settings of the row that `of` belongs to. */
function Group({ form, title, of, children }: GroupProps): ReactNode {
  const { state, t } = form
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {state.view?.settings[of] ? children : <p>{t.off(ROW_OF[of])}</p>}
    </section>
  )
}

function Footer({ form: { store, state, t }, hasEdits }: { form: Form; hasEdits: boolean }): ReactNode {
  const { trouble, outcome, setAside, busy } = state
  const saved = setAside ? t.savedAside(setAside) : t.saved
  const problem = trouble ?? (outcome === 'notSaved' ? outcome : undefined)
  const status = hasEdits ? t.unsaved : outcome === 'saved' && saved
  return (
    <footer className="loopx-set-actions">
      <div>
        <small role="alert" data-bad>
          {problem && t[problem]}
        </small>
        <small role="status">{!problem && status}</small>
      </div>
      <button type="button" aria-disabled={!hasEdits} onClick={() => store.discard()}>
        {t.discard}
      </button>
      <button type="submit" aria-disabled={!hasEdits || !!busy}>
        {t.save}
      </button>
    </footer>
  )
}

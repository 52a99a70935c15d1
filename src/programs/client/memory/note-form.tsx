import type { FormEvent, KeyboardEvent } from 'react'
import type { Note, SavedNote, Scope } from '../../../wire/memory/wire.ts'
import { type Tab, useAction } from './calls.ts'

const SCOPES: readonly Scope[] = ['session', 'project', 'global']
const [FEWEST_ROWS, MOST_ROWS] = [2, 12]

/** What an open form holds. */
export interface Draft {
  /** Without one, the form adds a note. */
  note?: Note | undefined
  /** Names the other project or conversation that the note belongs to. */
  elsewhere?: string | undefined
  text: string
  /** Undefined leaves the note there. */
  scope: Scope | undefined
}

interface Props {
  tab: Tab
  draft: Draft
  change(draft: Draft): void
  close(saved?: SavedNote): void
}

/** It stays open when saving fails, so that what was typed is not lost. */
export function NoteForm({ tab, draft, change, close }: Props) {
  const { t } = tab
  const { note, elsewhere, text, scope } = draft
  const { isBusy, problem, run } = useAction(tab)

  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault()
    const movedTo = elsewhere || scope !== note?.scope ? scope : undefined
    if (note?.text === text && !movedTo) return close()
    const saved = note
      ? await run('change', { note: note.id, scope: movedTo, text: text === note.text ? undefined : text })
      : scope && (await run('add', { text, scope }))
    if (saved) close(saved)
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) void submit(event)
  }

  return (
    <form onSubmit={submit}>
      <textarea
        // biome-ignore lint/a11y/noAutofocus: the button that opened the form has just gone
        autoFocus={text === (note?.text ?? '')}
        aria-label={t.noteText}
        rows={Math.min(MOST_ROWS, Math.max(FEWEST_ROWS, text.split('\n').length))}
        value={text}
        onChange={(event) => change({ ...draft, text: event.target.value })}
        onKeyDown={onKeyDown}
      />
      <label>
        {t.appliesTo}
        <select
          value={scope ?? ''}
          onChange={(event) => change({ ...draft, scope: SCOPES.find((each) => each === event.target.value) })}
        >
          {elsewhere && <option value="">{elsewhere}</option>}
          {SCOPES.map((each) => (
            <option key={each} value={each}>
              {t[`scope.${each}`]}
            </option>
          ))}
        </select>
      </label>
      <button type="submit" disabled={!text.trim()} aria-disabled={isBusy}>
        {t.save}
      </button>
      <button type="button" disabled={isBusy} onClick={() => close()}>
        {t.cancel}
      </button>
      {problem && <small role="alert">{problem}</small>}
    </form>
  )
}

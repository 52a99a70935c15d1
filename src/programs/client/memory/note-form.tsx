import { type FormEvent, type KeyboardEvent, useState } from 'react'
import type { Note, SavedNote, Scope } from '../../../wire/memory/wire.ts'
import { type Tab, useAction } from './calls.ts'

const SCOPES: readonly Scope[] = ['session', 'project', 'global']
const [FEWEST_ROWS, MOST_ROWS] = [2, 12]

interface Props {
  tab: Tab
  /** Without one, the form adds a note. */
  note?: Note
  close(saved?: SavedNote): void
}

/** It stays open when saving fails, so that what was typed is not lost. */
export function NoteForm({ tab, note, close }: Props) {
  const { t } = tab
  const [text, setText] = useState(note?.text ?? '')
  const [scope, setScope] = useState(note?.scope ?? 'project')
  const { isBusy, problem, run } = useAction(tab)

  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault()
    if (note?.text === text && note.scope === scope) return close()
    const saved = note
      ? await run('change', { note: note.id, scope, text: text === note.text ? undefined : text })
      : await run('add', { text, scope })
    if (saved) close(saved)
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) void submit(event)
  }

  return (
    <form onSubmit={submit}>
      <textarea
        // biome-ignore lint/a11y/noAutofocus: the button that opened the form has just gone
        autoFocus
        aria-label={t.noteText}
        rows={Math.min(MOST_ROWS, Math.max(FEWEST_ROWS, text.split('\n').length))}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <label>
        {t.appliesTo}
        <select value={scope} onChange={(event) => setScope(event.target.value as Scope)}>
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

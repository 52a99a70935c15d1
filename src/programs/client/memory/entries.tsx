import { type FormEvent, type KeyboardEvent, type ReactNode, useState } from 'react'
import type { Entry, EntryList } from '../../../wire/memory/panel.ts'
import type { Note, SavedNote, Scope } from '../../../wire/memory/wire.ts'
import type { MemoryWords } from '../../../wire/memory/words.ts'
import { type Tab, useAction } from './calls.ts'

const FIRST_SHOWN = 8

interface Props {
  list: EntryList
  tab: Tab
  canAdd?: boolean
  /** For a list that is paged by whoever fills it. */
  footer?: ReactNode
}

export function Entries({ list: { title, entries, empty }, tab, canAdd, footer }: Props) {
  const { t } = tab
  const [isWhole, setWhole] = useState(footer !== undefined)
  const [isAdding, setAdding] = useState(false)
  const [edited, setEdited] = useState<Note[]>([])
  const [remarks, setRemarks] = useState<string[]>([])
  const shown = isWhole ? entries : entries.slice(0, FIRST_SHOWN)

  function closeForm(note: Note | undefined, saved: SavedNote | undefined): void {
    if (note) setEdited((notes) => notes.filter((each) => each !== note))
    else setAdding(false)
    setRemarks(saved ? remarksOn(saved, t) : [])
  }

  // An open form stays, with what was typed in it, when its note leaves the list.
  const strays = edited.filter(({ id }) => !shown.some(({ note }) => note?.id === id))
  const formFor = (note: Note) => (
    <li key={note.id}>
      <NoteForm tab={tab} note={note} close={(saved) => closeForm(note, saved)} />
    </li>
  )
  function itemFor(entry: Entry, place: number) {
    const { note, message } = entry
    const open = edited.find(({ id }) => id === note?.id)
    if (open) return formFor(open)
    const edit = () => note && setEdited([...edited, note])
    return <EntryItem key={note?.id ?? message?.id ?? place} entry={entry} tab={tab} edit={edit} />
  }
  const items = [...strays.map(formFor), ...shown.map(itemFor)]

  return (
    <section aria-label={title}>
      <header>
        <h2>{title}</h2>
        {canAdd && !isAdding && (
          <button type="button" onClick={() => setAdding(true)}>
            {t.addNote}
          </button>
        )}
      </header>
      {isAdding && <NoteForm tab={tab} close={(saved) => closeForm(undefined, saved)} />}
      {items.length === 0 ? <p className="loopx-mem-empty">{empty}</p> : <ul>{items}</ul>}
      {remarks.length > 0 && <small role="status">{remarks.join(' ')}</small>}
      {shown.length < entries.length && (
        <button type="button" onClick={() => setWhole(true)}>
          {t.showAll(entries.length)}
        </button>
      )}
      {footer}
    </section>
  )
}

function remarksOn({ duplicate, redacted, warnings }: SavedNote, t: MemoryWords): string[] {
  return [...(duplicate ? [t.duplicate] : []), ...(redacted > 0 ? [t.redacted] : []), ...warnings]
}

interface ItemProps {
  entry: Entry
  tab: Tab
  edit(): void
}

function EntryItem({ entry, tab, edit }: ItemProps) {
  const { t } = tab
  const { forget: what, message, note, standing } = entry
  const [isAsking, setAsking] = useState(false)
  const [promoted, setPromoted] = useState<SavedNote>()
  const { isBusy, problem, run } = useAction(tab)

  async function forget(): Promise<void> {
    if (what && !isBusy && !(await run('forget', { what }))) setAsking(false)
  }

  async function promote(): Promise<void> {
    if (message && !isBusy) setPromoted(await run('promote', { message: message.id, from: message.session }))
  }

  return (
    <li data-context={entry.isContext || undefined}>
      <div>
        <p className="loopx-mem-text">{highlighted(entry.text, entry.marks ?? [])}</p>
        <small>
          {entry.about}
          {standing && <span data-tone={standing.tone}>{standing.value}</span>}
        </small>
        {problem && <small role="alert">{problem}</small>}
        {promoted && <small role="status">{promoted.duplicate ? t.duplicate : t.saved}</small>}
      </div>
      {!isAsking && (note || message) && (
        <button type="button" aria-disabled={isBusy} onClick={note ? edit : promote}>
          {note ? t.edit : t.promote}
        </button>
      )}
      {isAsking && (
        <button type="button" data-danger aria-disabled={isBusy} onClick={forget}>
          {t.forgetSure}
        </button>
      )}
      {/* Cancel takes Forget's place, so that a double click destroys nothing. */}
      {what && (
        <button type="button" disabled={isBusy} onClick={() => setAsking(!isAsking)}>
          {isAsking ? t.cancel : t.forget}
        </button>
      )}
    </li>
  )
}

/** `marks` are whole words, or runs of a script without spaces, which may overlap. */
function highlighted(text: string, marks: readonly string[]) {
  const isMarked = new Array<boolean>(text.length).fill(false)
  const isInWord = (at: number): boolean => /^[a-z\d]{2}$/i.test(text.slice(Math.max(0, at - 1), at + 1))
  for (const mark of marks.filter(Boolean)) {
    for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) {
      if (!isInWord(at) && !isInWord(at + mark.length)) isMarked.fill(true, at, at + mark.length)
    }
  }
  const starts = isMarked.flatMap((marked, at) => (marked === isMarked[at - 1] ? [] : [at]))
  return starts.map((start, place) => {
    const piece = text.slice(start, starts[place + 1])
    return isMarked[start] ? <mark key={start}>{piece}</mark> : piece
  })
}

const SCOPES: readonly Scope[] = ['session', 'project', 'global']
const [FEWEST_ROWS, MOST_ROWS] = [2, 12]

interface FormProps {
  tab: Tab
  /** Without one, the form adds a note. */
  note?: Note
  close(saved?: SavedNote): void
}

/** It stays open when saving fails, so that what was typed is not lost. */
function NoteForm({ tab, note, close }: FormProps) {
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

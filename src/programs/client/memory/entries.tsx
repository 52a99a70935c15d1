import { type ReactNode, useState } from 'react'
import type { Entry, EntryList, Translate } from '../../../wire/memory/panel.ts'
import type { Note, SavedNote } from '../../../wire/memory/wire.ts'
import { EntryItem } from './entry-item.tsx'
import { NoteForm } from './note-form.tsx'
import type { Tab } from './use-action.ts'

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
            {t('addNote')}
          </button>
        )}
      </header>
      {isAdding && <NoteForm tab={tab} close={(saved) => closeForm(undefined, saved)} />}
      {items.length === 0 ? <p className="loopx-mem-empty">{empty}</p> : <ul>{items}</ul>}
      {remarks.length > 0 && <small role="status">{remarks.join(' ')}</small>}
      {shown.length < entries.length && (
        <button type="button" onClick={() => setWhole(true)}>
          {t('showAll', { n: entries.length })}
        </button>
      )}
      {footer}
    </section>
  )
}

function remarksOn({ duplicate, redacted, warnings }: SavedNote, t: Translate): string[] {
  return [...(duplicate ? [t('duplicate')] : []), ...(redacted > 0 ? [t('redacted')] : []), ...warnings]
}

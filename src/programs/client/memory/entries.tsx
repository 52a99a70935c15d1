import { type ReactNode, useState } from 'react'
import type { Entry, EntryList } from '../../../wire/memory/panel.ts'
import type { SavedNote } from '../../../wire/memory/wire.ts'
import type { MemoryWords } from '../../../wire/memory/words.ts'
import { useKept } from '../kept-state.ts'
import { type Tab, useAction } from './calls.ts'
import { type Draft, NoteForm } from './note-form.tsx'

const FIRST_SHOWN = 8
const NO_DRAFTS: readonly Draft[] = []

interface Props {
  /** Tells this list's drafts from another's. */
  name: string
  list: EntryList
  tab: Tab
  canAdd?: boolean
  /** For a list that is paged by whoever fills it. */
  footer?: ReactNode
}

export function Entries({ name, list: { title, entries, empty }, tab, canAdd, footer }: Props) {
  const { t } = tab
  const [isWhole, setWhole] = useState(footer !== undefined)
  const [drafts, updateDrafts] = useKept(`${tab.sessionId} ${name} drafts`, NO_DRAFTS)
  const [remarks, setRemarks] = useState<string[]>([])
  const shown = isWhole ? entries : entries.slice(0, FIRST_SHOWN)

  const open = (draft: Draft) => updateDrafts((all) => [...all, draft])
  function formFor(draft: Draft) {
    const isIt = ({ note }: Draft) => note?.id === draft.note?.id
    const change = (changed: Draft) => updateDrafts((all) => all.map((each) => (isIt(each) ? changed : each)))
    function close(saved: SavedNote | undefined): void {
      updateDrafts((all) => all.filter((each) => !isIt(each)))
      setRemarks(saved ? remarksOn(saved, draft, t) : [])
    }
    return <NoteForm tab={tab} draft={draft} change={change} close={close} />
  }
  const formItemFor = (draft: Draft) => <li key={draft.note?.id}>{formFor(draft)}</li>
  /** A remark on a saved note may not hold once that is forgotten. */
  function changed(): void {
    setRemarks([])
    tab.changed()
  }
  function itemFor(entry: Entry, place: number) {
    const { note, message, elsewhere } = entry
    const draft = note && drafts.find((each) => each.note?.id === note.id)
    if (draft) return formItemFor(draft)
    const edit = () => note && open({ note, elsewhere, text: note.text, scope: elsewhere ? undefined : note.scope })
    return <EntryItem key={note?.id ?? message?.id ?? place} entry={entry} tab={{ ...tab, changed }} edit={edit} />
  }
  const added = drafts.find(({ note }) => !note)
  // An open form stays, with what was typed in it, when its note leaves the list.
  const strays = drafts.filter(({ note }) => note && !shown.some((entry) => entry.note?.id === note.id))
  const items = [...strays.map(formItemFor), ...shown.map(itemFor)]

  return (
    <section aria-label={title}>
      <header>
        <h2>{title}</h2>
        {canAdd && !added && (
          <button type="button" onClick={() => open({ text: '', scope: 'project' })}>
            {t.addNote}
          </button>
        )}
      </header>
      {added && formFor(added)}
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

function remarksOn(
  { note, duplicate, redacted, warnings, twinsLeft }: SavedNote,
  draft: Draft,
  t: MemoryWords,
): string[] {
  const isNarrowed = draft.note && draft.note.scope !== 'session' && note.scope === 'session'
  return [
    duplicate && t.duplicate,
    redacted > 0 && t.redacted,
    isNarrowed && t.stillSearchable,
    twinsLeft && t.twinsLeft(twinsLeft),
    ...warnings,
  ].filter((remark) => typeof remark === 'string')
}

function whatForgettingDoes({ note }: Entry, t: MemoryWords): string {
  if (!note) return t['forgetting.message']
  return note.scope === 'global' ? t['forgetting.global'] : t['forgetting.note']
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
      {isAsking && <small role="status">{whatForgettingDoes(entry, t)}</small>}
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

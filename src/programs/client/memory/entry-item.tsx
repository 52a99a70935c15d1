import { useState } from 'react'
import type { Entry } from '../../../wire/memory/panel.ts'
import type { SavedNote } from '../../../wire/memory/wire.ts'
import { type Tab, useAction } from './use-action.ts'

interface Props {
  entry: Entry
  tab: Tab
  edit(): void
}

export function EntryItem({ entry, tab, edit }: Props) {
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
        {promoted && <small role="status">{t(promoted.duplicate ? 'duplicate' : 'saved')}</small>}
      </div>
      {!isAsking && (note || message) && (
        <button type="button" aria-disabled={isBusy} onClick={note ? edit : promote}>
          {t(note ? 'edit' : 'promote')}
        </button>
      )}
      {isAsking && (
        <button type="button" data-danger aria-disabled={isBusy} onClick={forget}>
          {t('forgetSure')}
        </button>
      )}
      {/* Cancel takes Forget's place, so that a double click destroys nothing. */}
      {what && (
        <button type="button" disabled={isBusy} onClick={() => setAsking(!isAsking)}>
          {t(isAsking ? 'cancel' : 'forget')}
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

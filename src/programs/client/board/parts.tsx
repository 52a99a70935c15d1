// The frames and the small forms of the Goal tab.

import { type FormEvent, type ReactNode, useState } from 'react'
import type { Report } from '../../../wire/report/report.ts'
import type { Words } from '../../../wire/report/words.ts'
import { MAX_TYPED_CHARS } from '../../../wire/text.ts'
import { type GoalControl, useBoardAction } from '../board-channel.tsx'
import type { BoardWords } from './words.ts'

export interface PartProps {
  report: Report
  control: GoalControl
  words: Words
  t: BoardWords
}

/** With an `id`, a button elsewhere can send the focus to it. */
export function Section({ id, title, children }: { id?: string; title: string; children: ReactNode }): ReactNode {
  return (
    <section id={id} tabIndex={id ? -1 : undefined} aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  )
}

/** Its content is made, and so fetched, only while it is open. */
export function Disclosure({
  summary,
  startsOpen = false,
  children,
}: {
  summary: ReactNode
  startsOpen?: boolean
  children: ReactNode
}): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen)
  return (
    <details open={startsOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && children}
    </details>
  )
}

export function Verbatim({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <figure className="loopx-verbatim" aria-label={label} tabIndex={0}>
      <pre>{children}</pre>
    </figure>
  )
}

/** It starts empty, since the check that the page is given is redacted and would not run. */
export function TermForm({
  term,
  control,
  t,
}: {
  term: 'check' | 'budget'
  control: GoalControl
  t: BoardWords
}): ReactNode {
  const { isBusy, problem, run } = useBoardAction(control)
  const [typed, setTyped] = useState('')
  const [answer, setAnswer] = useState<string>()
  const isEmpty = typed.trim() === ''

  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault()
    if (isEmpty || isBusy) return
    const said = await run('setTerm', { term, typed })
    setAnswer(said)
    if (said !== undefined) setTyped('')
  }

  return (
    <form className="loopx-form" onSubmit={submit}>
      <input
        value={typed}
        maxLength={MAX_TYPED_CHARS}
        spellCheck={false}
        aria-label={t[`${term}.label`]}
        placeholder={t[`${term}.example`]}
        onChange={({ target }) => setTyped(target.value)}
      />
      <button type="submit" className="loopx-button" aria-disabled={isBusy || isEmpty}>
        {t[`${term}.set`]}
      </button>
      <small role="status">{answer}</small>
      {problem}
    </form>
  )
}

export function CancelGoal({
  control,
  isOver,
  t,
}: {
  control: GoalControl
  isOver: boolean
  t: BoardWords
}): ReactNode {
  const { isBusy, problem, run } = useBoardAction(control)
  const [isAsked, setAsked] = useState(false)
  if (isOver) return problem
  return (
    <div className="loopx-form">
      <button type="button" className="loopx-button" aria-expanded={isAsked} onClick={() => setAsked(!isAsked)}>
        {isAsked ? t.keepGoal : t.cancelGoal}
      </button>
      {isAsked && (
        <>
          <span role="alert">{t.cancelWarning}</span>
          <button
            type="button"
            className="loopx-button"
            data-danger
            aria-disabled={isBusy}
            onClick={() => run('cancel', {})}
          >
            {t.confirmCancel}
          </button>
        </>
      )}
      {problem}
    </div>
  )
}

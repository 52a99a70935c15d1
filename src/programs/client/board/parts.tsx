// The frames and the small forms of the Goal tab and of the list of goals.

import { type FormEvent, type ReactNode, useEffect, useId, useRef, useState } from 'react'
import type { Report } from '../../../wire/report/report.ts'
import type { Words } from '../../../wire/report/words.ts'
import { MAX_TYPED_CHARS } from '../../../wire/text.ts'
import { type GoalControl, useBoardAction } from '../board-channel.tsx'
import { Button, Icon } from '../goalbar/parts.tsx'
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

export function Lines({ lines }: { lines: string[] }): ReactNode {
  return [...new Set(lines)].map((line) => <p key={line}>{line}</p>)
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
  if (isOver) return problem
  return (
    <div className="loopx-form">
      <Confirmed words={t.cancelling} isBusy={isBusy} press={() => run('cancel', {})} />
      {problem}
    </div>
  )
}

interface ConfirmedProps {
  words: Record<'ask' | 'keep' | 'warning' | 'confirm', string>
  isBusy: boolean
  press(): unknown
}

/** A button that asks first. A second press on it takes the question back, so a double click does nothing. */
export function Confirmed({ words, isBusy, press }: ConfirmedProps): ReactNode {
  const [isAsked, setAsked] = useState(false)
  return (
    <>
      <button type="button" className="loopx-button" aria-expanded={isAsked} onClick={() => setAsked(!isAsked)}>
        {isAsked ? words.keep : words.ask}
      </button>
      {isAsked && (
        <>
          <span role="alert">{words.warning}</span>
          <button type="button" className="loopx-button" data-danger aria-disabled={isBusy} onClick={press}>
            {words.confirm}
          </button>
        </>
      )}
    </>
  )
}

/** A text to take elsewhere. A page on plain HTTP has no clipboard. */
export function Copyable({ label, text, t }: { label: string; text: string; t: BoardWords }): ReactNode {
  const [tried, setTried] = useState<{ text: string; outcome: string }>()
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text)
      setTried({ text, outcome: t.copied })
    } catch {
      setTried({ text, outcome: t.notCopied })
    }
  }
  return (
    <div className="loopx-run">
      <Verbatim label={label}>{text}</Verbatim>
      <div className="loopx-form">
        <Button label={t.copy} press={copy} />
        <span role="status">{tried?.text === text && tried.outcome}</span>
      </div>
    </div>
  )
}

interface DialogProps {
  title: string
  /** Gets the way to close it. */
  children(close: () => void): ReactNode
  closed(): void
  t: BoardWords
}

/** The browser's own dialog traps the focus, closes on Escape and gives the focus back. */
export function Dialog({ title, children, closed, t }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null)
  const titleId = useId()
  useEffect(() => dialog.current?.showModal(), [])
  const close = (): void => dialog.current?.close()
  return (
    <dialog ref={dialog} className="loopx-goals" aria-labelledby={titleId} closedby="any" onClose={closed}>
      <header>
        <h2 id={titleId}>{title}</h2>
        <button type="button" className="loopx-button" aria-label={t.close} onClick={close}>
          <Icon name="close" />
        </button>
      </header>
      {children(close)}
    </dialog>
  )
}

export const takeFocus = (element: HTMLElement | null): void => element?.focus()

export const folderName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path

import { type FormEvent, type ReactNode, useState } from 'react'
import { MAX_TYPED_CHARS } from '../../../wire/board/limits.ts'
import { type GoalControl, useBoardAction } from '../board-channel/use-action.tsx'
import type { T } from './text.en.ts'

/** It starts empty, since the check that the page is given is redacted and would not run. */
export function TermForm({ term, control, t }: { term: 'check' | 'budget'; control: GoalControl; t: T }): ReactNode {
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
        aria-label={t(`${term}.label`)}
        placeholder={t(`${term}.example`)}
        onChange={({ target }) => setTyped(target.value)}
      />
      <button type="submit" className="loopx-button" aria-disabled={isBusy || isEmpty}>
        {t(`${term}.set`)}
      </button>
      <small role="status">{answer}</small>
      {problem}
    </form>
  )
}

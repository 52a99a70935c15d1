// The form that queues a goal, or changes one that has not begun. What is typed outlasts a refusal and a closed dialog.
import { type FormEvent, type ReactNode, useId } from 'react'
import { BRANCH_WORDS } from '../../../wire/branches/words.ts'
import type { Report } from '../../../wire/report/report.ts'
import {
  type BoardAction,
  type BoardControl,
  type GoalControl,
  useBoardAction,
  useFetched,
  useFollowed,
} from '../board-channel.tsx'
import { useKept } from '../kept-state.ts'
import { folderName, takeFocus } from './parts.tsx'
import type { BoardWords } from './words.ts'

const TERMS = ['check', 'budget', 'setup'] as const

/** `task` is absent until it is typed in. */
type Draft = Record<(typeof TERMS)[number], string> & { task?: string | undefined }
const EMPTY: Draft = { check: '', budget: '', setup: '' }

interface Props<Control> {
  control: Control
  done(answer: string): void
  t: BoardWords
}

export function NewGoal({ control, done, t }: Props<BoardControl>): ReactNode {
  const { value: choices, problem } = useFetched(control, 'queueChoices', {}, undefined)
  const action = useBoardAction(control)
  const [draft, change] = useKept('new goal', EMPTY)
  const [chosen, choose] = useKept('project of new goals', '')
  if (!choices) return <div className="loopx-tab">{problem ?? <p role="status">{t.loading}</p>}</div>
  const { folders, model, permissions } = choices
  const folder = folders.includes(chosen) ? chosen : folders[0]
  if (!folder) return <div className="loopx-tab">{t.noProjects}</div>

  const submit = async (): Promise<void> => {
    const answer = await action.run('enqueue', { ...draft, task: draft.task ?? '', folder })
    if (answer === undefined) return
    change(() => EMPTY)
    done(answer)
  }

  const hints = [t.newGoalHint, BRANCH_WORDS[t.language].access(model, permissions)]
  return (
    <GoalForm {...{ draft, change, action, submit, hints, t }} title={t.newGoal} button={t.queueIt}>
      <Field label={t.project}>
        {(id) => (
          <select id={id} value={folder} onChange={({ target: { value } }) => choose(() => value)}>
            {folders.map((each) => (
              <option key={each} value={each}>
                {`${folderName(each)} (${each})`}
              </option>
            ))}
          </select>
        )}
      </Field>
    </GoalForm>
  )
}

/** The terms start empty, since the page has them only redacted. */
export function EditGoal({ control, done, t }: Props<GoalControl>): ReactNode {
  const { sessionId, goalSeq } = control.goal
  const { value: report } = useFollowed(control.board, 'report', { sessionId, goalSeq })
  const action = useBoardAction(control)
  const [draft, change] = useKept(`${sessionId} edit`, EMPTY)
  if (!report) return <div className="loopx-tab">{t.loading}</div>

  const submit = async (): Promise<void> => {
    if ((await action.run('editQueued', { ...draft, task: taskToSend(draft.task, report) })) === undefined) return
    change(() => EMPTY)
    done(t.goalSaved)
  }

  const hints = [t.editHint, BRANCH_WORDS[t.language].access(report.queue?.model, report.queue?.permissions)]
  const shown = { ...draft, task: draft.task ?? report.words[0]?.text }
  return <GoalForm {...{ change, action, submit, hints, t }} draft={shown} title={t.editGoal} button={t.saveGoal} />
}

/** The page's copy is redacted, so it replaces the task only if it was changed, or the task is lost. */
function taskToSend(typed: string | undefined, { words, state }: Report): string | undefined {
  const shown = words[0]?.text
  if (state.failure?.endsWith('[task_missing]')) return typed ?? shown
  return typed === shown ? undefined : typed
}

interface FormProps {
  title: string
  button: string
  hints: string[]
  draft: Draft
  change(update: (before: Draft) => Draft): void
  action: BoardAction
  submit(): Promise<void>
  children?: ReactNode
  t: BoardWords
}

function GoalForm({ title, button, hints, draft, change, action, submit, children, t }: FormProps): ReactNode {
  const isOff = action.isBusy || !draft.task?.trim()
  const bound = (name: keyof Draft) => ({
    value: draft[name] ?? '',
    onChange: ({ target: { value } }: { target: { value: string } }) =>
      change((before) => ({ ...before, [name]: value })),
  })

  function send(event: FormEvent): void {
    event.preventDefault()
    if (!isOff) void submit()
  }

  return (
    <form className="loopx-tab loopx-goal-form" aria-label={title} onSubmit={send}>
      {children}
      <Field label={t.task}>{(id) => <textarea ref={takeFocus} id={id} rows={5} {...bound('task')} />}</Field>
      {TERMS.map((term) => (
        <Field key={term} label={t.terms[term]}>
          {(id) => (
            <input id={id} autoComplete="off" spellCheck={false} placeholder={t[`${term}.example`]} {...bound(term)} />
          )}
        </Field>
      ))}
      <div>
        {hints.map((hint) => (
          <small key={hint}>{hint}</small>
        ))}
      </div>
      <div className="loopx-form">
        {action.problem}
        <button type="submit" className="loopx-button" aria-disabled={isOff}>
          {button}
        </button>
      </div>
    </form>
  )
}

function Field({ label, children }: { label: string; children(id: string): ReactNode }): ReactNode {
  const id = useId()
  return (
    <div className="loopx-field">
      <label htmlFor={id}>{label}</label>
      {children(id)}
    </div>
  )
}

// What /loopx-report gives, live, with the ways to change the goal.

import { type ReactNode, useId, useState, useSyncExternalStore } from 'react'
import { homeFolderOf, neverBegan } from '../../../wire/branches/branch.ts'
import { formatDate } from '../../../wire/format.ts'
import { describeSpend, describeTime } from '../../../wire/report/account-lines.ts'
import type { Report } from '../../../wire/report/report.ts'
import { toneOfGoal } from '../../../wire/report/urgency.ts'
import { remarksOn, verdictOf, WORDS, type Words, wordNote } from '../../../wire/report/words.ts'
import { type Followed, useFollowed } from '../board-channel.tsx'
import type { Call } from '../channel.ts'
import { labelOf } from '../goalbar/describe.ts'
import { Timeline } from '../goalbar/panels.tsx'
import { Branch } from './branch.tsx'
import { Check, CheckFailure } from './check.tsx'
import { Checklist } from './checklist.tsx'
import { ChangedFiles } from './files.tsx'
import { Findings, SignOff } from './findings.tsx'
import { listedState } from './goal-list.tsx'
import { CancelGoal, folderName, Lines, type PartProps, Section, TermForm } from './parts.tsx'
import { SetupOutput } from './queued.tsx'
import { Undo } from './undo.tsx'
import type { BoardWords } from './words.ts'

const TODO_TONES = { done: 'done', open: 'held', waiting: 'waiting', dropped: 'held' }

interface Props {
  sessionId: string
  board: Call
  t: BoardWords
}

/** The conversation's present goal, or an earlier one that the person chooses. */
export function GoalTab({ list, ...props }: Props & { list: Followed<'list'> }): ReactNode {
  const { sessionId, t } = props
  const [goalSeq, choose] = useState<number>()
  const { value: listed = [] } = useSyncExternalStore(list.subscribe, list.get)
  const goals = listed.filter((goal) => goal.sessionId === sessionId).sort((a, b) => b.goalSeq - a.goalSeq)
  return (
    <>
      {goals.length > 1 && (
        <label className="loopx-tab loopx-chooser">
          {t.goalsOfConversation}
          <select
            value={goalSeq ?? ''}
            onChange={({ target }) => choose(target.value ? Number(target.value) : undefined)}
          >
            {goals.map((each) => (
              <option key={each.goalSeq} value={each.isEarlier ? each.goalSeq : ''}>
                {`${labelOf(listedState(each), t)} · ${each.objective ?? each.goal?.goalId}`}
              </option>
            ))}
          </select>
        </label>
      )}
      <GoalReport key={goalSeq} {...props} goalSeq={goalSeq} />
    </>
  )
}

/** Without `goalSeq`, of the conversation's present goal. */
export function GoalReport({ sessionId, goalSeq, board, t }: Props & { goalSeq: number | undefined }): ReactNode {
  const { value: report, offline, refresh } = useFollowed(board, 'report', { sessionId, goalSeq })
  const words = WORDS[t.language]
  const control = report && {
    board,
    goal: { sessionId, goalId: report.goalId, goalSeq: report.goalSeq },
    t,
    changed: refresh,
  }
  return (
    <div className="loopx-tab">
      {offline && <p role="alert">{t.boardOffline}</p>}
      {report === undefined && !offline && <p role="status">{t.loading}</p>}
      {report === null && <p>{words.noGoal}</p>}
      {report && control && (
        <Goal
          key={report.goalSeq}
          isEarlier={goalSeq !== undefined}
          report={report}
          control={control}
          words={words}
          t={t}
        />
      )}
    </div>
  )
}

function Goal({ isEarlier, ...props }: PartProps & { isEarlier: boolean }): ReactNode {
  const { report, control, words, t } = props
  const { account, state } = report
  const isOver = report.phase === 'ended' && state.reason !== 'reopened'
  const filesId = useId()
  const branch = isEarlier ? undefined : report.branch
  const decision = branch ? <Branch {...props} branch={branch} /> : <SignOff {...props} />
  if (neverBegan(report, report.turnCount))
    return (
      <>
        <Verdict report={report} words={words} />
        <SetupOutput setup={report.queue?.setup} t={t} />
        {decision}
        <Checklist {...props} />
        <Section title={t.check}>
          <Check {...props} />
        </Section>
      </>
    )
  return (
    <>
      <Verdict report={report} words={words} />
      <CheckFailure {...props} />
      <Findings {...props} filesId={filesId} />
      {decision}
      <Checklist {...props} />
      <Todos {...props} />
      <Section title={t.check}>
        <Check {...props} />
        {!isOver && <TermForm term="check" control={control} t={t} />}
      </Section>
      <Section title={t.spend}>
        <Lines lines={[...(account ? describeSpend(account, words) : []), ...describeTime(report, words)]} />
        {!isOver && <TermForm term="budget" control={control} t={t} />}
      </Section>
      <Asked {...props} />
      <ChangedFiles {...props} id={filesId} />
      {(!report.branch || report.branch.bytes !== undefined) && <Undo {...props} />}
      <Section title={t.timeline}>
        <Timeline entries={report.timeline} t={t} />
      </Section>
      <CancelGoal control={control} isOver={isOver} t={t} />
    </>
  )
}

function Verdict({ report, words }: { report: Report; words: Words }): ReactNode {
  const { goalId, startedAt, objective } = report
  // The checklist has the person's own words in full, of which the objective is usually the start.
  const isShownBelow = objective && report.words[0]?.text.startsWith(objective.replace(/…$/, ''))
  const folder = folderName(homeFolderOf(report))
  return (
    <header>
      <h2 aria-live="polite">
        <span className="loopx-dot" data-tone={toneOfGoal(report)} />
        {report.verdict === 'needs_look' ? headingOfFindings(report, words) : verdictOf(report, words)}
      </h2>
      <Lines lines={remarksOn(report, words)} />
      {objective && (
        <p className="loopx-objective" data-in-brief={isShownBelow}>
          {objective}
        </p>
      )}
      <small>{words.goal(goalId, folder, formatDate(startedAt, words.language))}</small>
    </header>
  )
}

/** The findings themselves follow, with buttons in place of the commands. */
function headingOfFindings({ acceptedAt }: Report, words: Words): string {
  return acceptedAt === undefined ? words.needsLook : words.acceptedWithFindings
}

function Todos({ report: { plan, todos }, words }: PartProps): ReactNode {
  if (!todos) return null
  return (
    <Section title={words.todos(todos)}>
      <ul className="loopx-box">
        {plan?.todos.map(({ text, state, note }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: two todos may read alike, and neither holds any state
          <li key={index}>
            <span className="loopx-dot" data-tone={TODO_TONES[state]} />
            <div>
              {text}
              {note && <small>{wordNote(note, words)}</small>}
            </div>
            <small>{words.todoStates[state]}</small>
          </li>
        ))}
      </ul>
    </Section>
  )
}

function Asked({ report: { plan, unanswered }, words, t }: PartProps): ReactNode {
  const asked = [
    ...(plan?.questions ?? []).map(({ id, text, open, answer }) => ({
      key: id,
      text,
      note: open ? words.askedKinds.gate : answer,
    })),
    ...unanswered.map(({ time, kind, text }) => ({
      key: time,
      text: text ?? words.seeConversation,
      note: t.wentUnanswered(words.askedKinds[kind], formatDate(time, words.language)),
    })),
  ]
  if (asked.length === 0) return null
  return (
    <Section title={t.asked}>
      <ul className="loopx-box">
        {asked.map(({ key, text, note }) => (
          <li key={key}>
            <div>
              {text}
              <small>{note}</small>
            </div>
          </li>
        ))}
      </ul>
    </Section>
  )
}

// What the Goal tab leads with: the findings, each a click from its evidence, and the ways to settle them.
import { type ReactNode, useState } from 'react'
import { formatDate } from '../../../wire/format.ts'
import { hasFailedCheck, resultOfRun } from '../../../wire/report/account-lines.ts'
import { gravestFirst, particularsOf, sentenceOf } from '../../../wire/report/finding-words.ts'
import type { Finding, FindingKind, Note, RunName } from '../../../wire/report/verdict.ts'
import { useBoardAction } from '../board-channel.tsx'
import { Button } from '../goalbar/parts.tsx'
import { Explanations, hasOutput, RunOutput } from './check.tsx'
import { Diff } from './diff.tsx'
import { Disclosure, type PartProps, Section } from './parts.tsx'

/** For a finding that names no run. */
const USUAL_RUNS: Partial<Record<FindingKind, RunName>> = {
  old_tests_fail: 'old_tests',
  old_tests_miss_names: 'old_tests',
  not_put_back: 'end',
  failures_ignored: 'end',
  no_tests: 'end',
  fewer_tests: 'end',
  no_summary: 'end',
  nothing_changed: 'end',
  flaky: 'end',
}

/** `filesId` is the section of changed files, where a finding with no evidence of its own leads. */
export function Findings(props: PartProps & { filesId: string }): ReactNode {
  const { report, words } = props
  const { findings, notes, explanations } = report
  const explained = explanations.length > 0 && !hasFailedCheck(report) && <Explanations {...props} />
  return (
    <>
      {findings.length > 0 && (
        <Section title={words.findings}>
          <ul className="loopx-box">
            {gravestFirst(findings).map((finding) => (
              <FindingItem key={JSON.stringify(finding)} {...props} finding={finding} />
            ))}
          </ul>
          {explained}
        </Section>
      )}
      {(notes.length > 0 || (findings.length === 0 && explained)) && (
        <Section title={words.notes}>
          {notes.map((note) => (
            <NoteItem key={JSON.stringify(note)} {...props} note={note} />
          ))}
          {findings.length === 0 && explained}
        </Section>
      )}
    </>
  )
}

function FindingItem(props: PartProps & { finding: Finding; filesId: string }): ReactNode {
  const { finding, report, filesId, t } = props
  const { files = [], ...others } = finding
  const run = finding.run ?? USUAL_RUNS[finding.kind]
  const result = run && resultOfRun(report, run)
  const output = run && result && hasOutput(result) && (
    <Disclosure summary={t.outputs[run]}>
      <RunOutput key={result.time} {...props} run={run} result={result} />
    </Disclosure>
  )
  return (
    <li className="loopx-finding">
      <span className="loopx-dot" data-tone={report.acceptedAt === undefined ? 'needs' : 'held'} />
      <div>
        <strong>{sentenceOf(finding, t.language)}</strong>
        {particularsOf(others, t.language).map((line) => (
          <p key={line}>{line}</p>
        ))}
        {files.map((path) => (
          <Disclosure key={path} summary={t.diffOf(path)}>
            <Diff {...props} path={path} />
          </Disclosure>
        ))}
        {output}
        {!output && files.length === 0 && (
          <button
            type="button"
            className="loopx-link loopx-jump"
            onClick={() => document.getElementById(filesId)?.focus()}
          >
            {t.seeFiles}
          </button>
        )}
      </div>
    </li>
  )
}

function NoteItem({ note, t }: PartProps & { note: Note }): ReactNode {
  return (
    <div>
      {sentenceOf(note, t.language)}
      {particularsOf(note, t.language).map((line) => (
        <small key={line}>{line}</small>
      ))}
    </div>
  )
}

/** A button that has done its work stays, so that the keyboard's focus does too. */
export function SignOff({ report, control, t }: PartProps): ReactNode {
  const { isBusy, problem, run } = useBoardAction(control)
  const [pressed, setPressed] = useState<'recheck' | 'accept'>()
  const [answer, setAnswer] = useState<{ line: string | undefined; after: number | undefined }>()
  const { reason } = report.state
  const latest = report.timeline.at(-1)
  if (reason !== 'done' && reason !== 'check_failed') return problem

  async function press(name: 'recheck' | 'accept'): Promise<void> {
    setPressed(name)
    setAnswer({ line: await run(name, {}), after: latest?.time })
  }

  const button = (name: 'recheck' | 'accept', isOff: boolean): ReactNode => (
    <Button label={t[name]} isOff={isOff} press={() => press(name)} />
  )
  const hint = reason === 'done' ? t.signOffHint : t.recheckHint
  const rechecked = latest?.code === 'rechecked' && t.recheckedOn(formatDate(latest.time, t.language))
  // Once the goal has moved on, the heading has its verdict, and the answer may be out of date.
  const status = (answer?.after === latest?.time && answer?.line) || rechecked || hint
  return (
    <div className="loopx-form">
      {button('recheck', isBusy)}
      {reason === 'done' && button('accept', isBusy || report.acceptedAt !== undefined)}
      <small role="status">{isBusy && pressed === 'recheck' ? t.rechecking : status}</small>
      {problem}
    </div>
  )
}

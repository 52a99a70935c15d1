// The check in the Goal tab: each of its runs with its output, and what the agent said of a failure.
import { type ReactNode, useState } from 'react'
import { formatDate } from '../../../wire/format.ts'
import type { Language } from '../../../wire/language.ts'
import { describeRun, hasFailedCheck, resultOfRun } from '../../../wire/report/account-lines.ts'
import type { CheckResult } from '../../../wire/report/report.ts'
import { RUN_NAMES, type RunName } from '../../../wire/report/verdict.ts'
import { WORDS } from '../../../wire/report/words.ts'
import { useBoardAction, useFollowed } from '../board-channel.tsx'
import type { Call } from '../channel.ts'
import { Disclosure, type PartProps, Verbatim } from './parts.tsx'
import { BOARD_WORDS } from './words.ts'

export function Check(props: PartProps): ReactNode {
  const { report, words } = props
  const check = report.account?.check
  if (!check) return <p>{words.noCheck}</p>
  return (
    <>
      <p>{words.check(check.by, check.command ?? words.seeConversation)}</p>
      {RUN_NAMES.filter((run) => !(run === 'end' && hasFailedCheck(report))).map((run) => (
        <Run key={run} {...props} run={run} />
      ))}
    </>
  )
}

/** Why the check failed. The Goal tab leads with it. */
export function CheckFailure(props: PartProps): ReactNode {
  const { report, t } = props
  if (!hasFailedCheck(report)) return null
  return (
    <section className="loopx-failure" aria-label={t.outputs.end}>
      <Run {...props} run="end" />
      <Explanations {...props} />
    </section>
  )
}

interface WhyProps {
  board: Call
  sessionId: string
  goalSeq?: number
  language: Language
}

/** The same, a click from the GoalBar and from the list of goals. */
export function WhyCheckFailed(props: WhyProps): ReactNode {
  return (
    <div className="loopx-why">
      <Disclosure summary={BOARD_WORDS[props.language].whyFailed}>
        <FetchedFailure {...props} />
      </Disclosure>
    </div>
  )
}

function FetchedFailure({ board, sessionId, goalSeq, language }: WhyProps): ReactNode {
  const { value: report, offline } = useFollowed(board, 'report', { sessionId, goalSeq })
  const t = BOARD_WORDS[language]
  if (!report) return <p role="status">{offline ? t.boardOffline : t.loading}</p>
  const control = { board, goal: { sessionId, goalId: report.goalId, goalSeq: report.goalSeq }, t }
  return <CheckFailure report={report} control={control} words={WORDS[language]} t={t} />
}

type RunProps = PartProps & { run: RunName }

/** The last run's output is open, and the others' are a click away. */
function Run(props: RunProps): ReactNode {
  const { report, run, words } = props
  const outcome = describeRun(report, run, words)
  const result = resultOfRun(report, run)
  if (!result || !hasOutput(result)) return outcome && <p>{outcome}</p>
  const output = <RunOutput key={result.time} {...props} result={result} />
  if (run !== 'end') return <Disclosure summary={outcome}>{output}</Disclosure>
  return (
    <>
      <p>{outcome}</p>
      {output}
    </>
  )
}

export const hasOutput = ({ output, outputFile }: CheckResult): boolean => Boolean(output || outputFile)

/** The failures, and when asked for, all of it. A later result of the same run needs a new `key`. */
export function RunOutput({ run, result, control, words, t }: RunProps & { result: CheckResult }): ReactNode {
  const { isBusy, problem, run: call } = useBoardAction(control)
  const [whole, setWhole] = useState<string | null>()
  const text = whole ?? result.output
  const showWhole = async (): Promise<void> => setWhole(await call('output', { run }))
  return (
    <div className="loopx-run">
      {text && <Verbatim label={t.outputs[run]}>{text}</Verbatim>}
      {result.outputFile && (
        <div className="loopx-form">
          <button type="button" className="loopx-button" aria-disabled={isBusy} onClick={showWhole}>
            {t.showWholeOutput}
          </button>
          <small role="status">{whole === null ? t.outputGone : words.wholeOutput(result.outputFile)}</small>
          {problem}
        </div>
      )}
    </div>
  )
}

/** What the model said with `loopx-goal explain`, the latest first. */
export function Explanations({ report, words }: PartProps): ReactNode {
  return report.explanations.toReversed().map(({ time, text }) => (
    <blockquote key={`${time} ${text}`} className="loopx-said">
      <small>{words.explained(formatDate(time, words.language))}</small>
      <p>{text}</p>
    </blockquote>
  ))
}

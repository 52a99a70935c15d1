// A goal's branch in its report: where the work is, the ways to accept or discard it, and the text for a pull request.
import { type ReactNode, useState } from 'react'
import type { BranchView } from '../../../wire/branches/branch.ts'
import { pullRequestOf } from '../../../wire/branches/pull-request.ts'
import { describeBranch } from '../../../wire/branches/words.ts'
import { useBoardAction } from '../board-channel.tsx'
import { Button } from '../goalbar/parts.tsx'
import { Discard } from './discard.tsx'
import { Copyable, Disclosure, Lines, type PartProps, Section } from './parts.tsx'

type Press = 'accept' | 'resolve' | 'recheck'

export function Branch({ branch, ...props }: PartProps & { branch: BranchView }): ReactNode {
  const { report, control, words, t } = props
  const { isBusy, problem, run } = useBoardAction(control)
  const [pressed, setPressed] = useState<Press>()
  const [answer, setAnswer] = useState<string>()
  const { reason } = report.state
  if (reason === 'discarded') return null

  const hasCopy = branch.bytes !== undefined
  const mayRecheck = hasCopy && (reason === 'done' || reason === 'check_failed')
  // A check that fails after a merge leaves the goal ended, and the person may take it as it is.
  const mayAccept = mayRecheck && report.phase === 'ended'
  const pullRequest = pullRequestOf(report, words)

  async function press(name: Press): Promise<void> {
    setPressed(name)
    setAnswer(await (name === 'recheck' ? run(name, {}) : run('accept', { resolves: name === 'resolve' })))
  }

  function status(): ReactNode {
    if (isBusy) return pressed === 'recheck' ? t.rechecking : t.accepting
    // Once the agent has resolved the conflicts, that answer is out of date.
    const isStale = pressed === 'resolve' && mayAccept
    return (!isStale && answer) || (mayAccept && branch.from && t.mergeHint(branch.from))
  }

  const button = (name: Press, label: string): ReactNode => (
    <Button label={label} isOff={isBusy} press={() => press(name)} />
  )
  // The refusal names the conflicts itself.
  const shown = problem ? { ...branch, conflicts: undefined } : branch
  return (
    <Section title={t.branch}>
      <Lines lines={describeBranch(shown, t.language)} />
      <div className="loopx-form">
        {mayAccept && button('accept', reason === 'done' ? t.accept : t.acceptAnyway)}
        {mayAccept && branch.conflicts && button('resolve', t.resolve)}
        {mayRecheck && button('recheck', t.recheck)}
        {!branch.isMerged && <Discard {...props} />}
        {!isBusy && problem}
        <small role="status">{status()}</small>
      </div>
      {pullRequest && (
        <Disclosure summary={t.pullRequest}>
          <Copyable label={t.pullRequest} text={pullRequest} t={t} />
        </Disclosure>
      )}
    </Section>
  )
}

// What the list shows and offers for a goal that has not begun. None of it needs the goal's conversation.
import type { ReactNode } from 'react'
import type { ListedGoal, SetupFailure } from '../../../wire/board/wire.ts'
import { failureLine } from '../../../wire/failure.ts'
import { type GoalControl, useBoardAction } from '../board-channel.tsx'
import { Button } from '../goalbar/parts.tsx'
import { Confirmed, Verbatim } from './parts.tsx'
import type { BoardWords } from './words.ts'

export function controlOf(
  { sessionId, goalSeq, goal }: ListedGoal,
  { board, changed }: Required<Pick<GoalControl, 'board' | 'changed'>>,
  t: BoardWords,
): GoalControl {
  return { board, changed, t, goal: { sessionId, goalSeq, goalId: goal?.goalId ?? '' } }
}

interface Props {
  listed: ListedGoal
  /** Of those that wait for a place. */
  isFirst: boolean
  isLast: boolean
  control: GoalControl
  edit(): void
  t: BoardWords
}

export function QueuedControls({ listed, isFirst, isLast, control, edit, t }: Props): ReactNode {
  const { isBusy, problem, run } = useBoardAction(control)
  const { order, setup } = listed.queued ?? {}
  return (
    <>
      <SetupOutput setup={setup} t={t} />
      <div className="loopx-form">
        {order !== undefined && (
          <>
            <Button label={t.moveUp} isOff={isFirst} press={() => run('moveQueued', { by: -1 })} />
            <Button label={t.moveDown} isOff={isLast} press={() => run('moveQueued', { by: 1 })} />
          </>
        )}
        {setup && <Button label={t.start} isOff={isBusy} press={() => run('editQueued', {})} />}
        {listed.state.reason !== 'preparing' && <Button label={t.edit} press={edit} />}
        <Confirmed words={t.removing} isBusy={isBusy} press={() => run('discard', { onlyIfQueued: true })} />
        {problem}
      </div>
    </>
  )
}

export function SetupOutput({ setup, t }: { setup: SetupFailure | undefined; t: BoardWords }): ReactNode {
  if (!setup) return null
  const { failure, exitCode, output } = setup
  return (
    <div className="loopx-run">
      {failure && <p>{failureLine({ line: failure }, t.language)}</p>}
      {typeof exitCode === 'number' && <p>{t.setupExited(String(exitCode))}</p>}
      {output && <Verbatim label={t.setupOutput}>{output}</Verbatim>}
    </div>
  )
}

import { type ReactNode, useState } from 'react'
import type { ListedGoal } from '../../../wire/board/wire.ts'
import type { Action, ActionOutcome } from '../../../wire/goalbar/wire.ts'
import { type Tone, waitsForStart } from '../../../wire/reasons/table.ts'
import type { Call } from '../channel.ts'
import { Spend } from '../goalbar/account.tsx'
import { ActionButton } from '../goalbar/action-button.tsx'
import { causeOf, labelOf, timeOf, toneOf } from '../goalbar/describe.ts'
import { Progress } from '../goalbar/progress.tsx'
import { pressListed } from './press.ts'
import type { T } from './text.en.ts'

export interface ListChannels {
  board: Call
  bar: Call
  changed(): void
  open(sessionId: string): void
}

const GROUPS = {
  needs: 'needsGroup',
  moving: 'runningGroup',
  waiting: 'runningGroup',
  held: 'heldGroup',
  done: 'doneGroup',
} as const satisfies Record<Tone, string>

/** The host has sorted the goals, so their groups come in order. */
export function GoalList({ goals, channels, t }: { goals: ListedGoal[]; channels: ListChannels; t: T }): ReactNode {
  if (goals.length === 0) return <p>{t('noGoals')}</p>
  const groupOf = (goal: ListedGoal | undefined) => goal && GROUPS[toneOf(goal.state.reason)]
  // One flat list, so that a goal keeps its button, and the keyboard's focus, when it changes group.
  return (
    <ul>
      {goals.map((listed, index) => {
        const group = groupOf(listed)
        return (
          <li key={listed.sessionId} data-state={listed.state.reason}>
            {group && group !== groupOf(goals[index - 1]) && <h3>{t(group)}</h3>}
            <GoalItem listed={listed} channels={channels} t={t} />
          </li>
        )
      })}
    </ul>
  )
}

function GoalItem({ listed, channels, t }: { listed: ListedGoal; channels: ListChannels; t: T }): ReactNode {
  const { sessionId, goal, objective, state, todos, account, lastActivity } = listed
  const { reason, cause } = state
  const [isBusy, setBusy] = useState(false)
  const [outcome, setOutcome] = useState<ActionOutcome>('applied')
  const action = actionOn(state)
  const detail = reason === 'done' ? t(account?.checked ? 'checked' : 'unchecked') : causeOf(reason, cause, t)

  async function press(pressed: Action): Promise<void> {
    if (!goal) return
    setBusy(true)
    setOutcome(await pressListed(channels, pressed, { sessionId, goalId: goal.goalId, agentId: goal.agentId }))
    setBusy(false)
    channels.changed()
  }

  return (
    <div className="loopx-item">
      <span className="loopx-dot" data-tone={toneOf(reason)} />
      <div>
        <button type="button" className="loopx-link" title={objective} onClick={() => channels.open(sessionId)}>
          {objective || goal?.goalId || t('earlierGoal')}
        </button>
        <p className="loopx-facts">
          <span className="loopx-state">{labelOf(reason, t)}</span>
          {detail && <span>{detail}</span>}
          {goal && <span>{goal.project}</span>}
          {account && <Spend account={account} t={t} />}
          {lastActivity !== undefined && <span>{t('lastActivity', { time: timeOf(lastActivity, t('locale')) })}</span>}
        </p>
        {toneOf(reason) === 'needs' && (
          <p>{[cause && t(`cause.${cause}.hint`), t(`${reason}.hint`)].filter(Boolean).join(' ')}</p>
        )}
        {outcome !== 'applied' && (
          <p className="loopx-problem" role="alert">
            {t(`outcome.${outcome}`)}
          </p>
        )}
      </div>
      {todos && <Progress done={todos.done} total={todos.total} t={t} />}
      {goal && action && <ActionButton action={action} disabled={isBusy} press={() => press(action)} t={t} />}
    </div>
  )
}

function actionOn({ reason, until }: ListedGoal['state']): Action | undefined {
  if (waitsForStart(reason, until)) return 'start'
  return ['held', 'done'].includes(toneOf(reason)) ? undefined : 'pause'
}

import { type ReactNode, useState } from 'react'
import type { ListedGoal, ReplyOf } from '../../../wire/board/wire.ts'
import type { Action, ActionOutcome, ActionReply, ActionRequest } from '../../../wire/goalbar/wire.ts'
import { type Tone, waitsForStart } from '../../../wire/reasons/table.ts'
import { ACTION_TIMEOUT_MS, type Call } from '../channel.ts'
import { causeOf, hintOf, labelOf, timeOf, toneOf } from '../goalbar/describe.ts'
import { ActionButton, Progress, Spend } from '../goalbar/parts.tsx'
import type { BoardWords } from './words.ts'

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
export function GoalList({
  goals,
  channels,
  t,
}: {
  goals: ListedGoal[]
  channels: ListChannels
  t: BoardWords
}): ReactNode {
  if (goals.length === 0) return <p>{t.noGoals}</p>
  const groupOf = (goal: ListedGoal | undefined) => goal && GROUPS[toneOf(goal.state.reason)]
  // One flat list, so that a goal keeps its button, and the keyboard's focus, when it changes group.
  return (
    <ul>
      {goals.map((listed, index) => {
        const group = groupOf(listed)
        return (
          <li key={listed.sessionId} data-state={listed.state.reason}>
            {group && group !== groupOf(goals[index - 1]) && <h3>{t[group]}</h3>}
            <GoalItem listed={listed} channels={channels} t={t} />
          </li>
        )
      })}
    </ul>
  )
}

function GoalItem({ listed, channels, t }: { listed: ListedGoal; channels: ListChannels; t: BoardWords }): ReactNode {
  const { sessionId, goal, objective, state, todos, account, lastActivity } = listed
  const { reason, cause } = state
  const [isBusy, setBusy] = useState(false)
  const [outcome, setOutcome] = useState<ActionOutcome>('applied')
  const action = actionOn(state)
  const detail = reason === 'done' ? (account?.checked ? t.checked : t.unchecked) : causeOf(reason, cause, t)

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
          {objective || goal?.goalId || t.earlierGoal}
        </button>
        <p className="loopx-facts">
          <span className="loopx-state">{labelOf(reason, t)}</span>
          {detail && <span>{detail}</span>}
          {goal && <span>{goal.project}</span>}
          {account && <Spend account={account} t={t} />}
          {lastActivity !== undefined && <span>{t.lastActivity(timeOf(lastActivity, t))}</span>}
        </p>
        {toneOf(reason) === 'needs' && <p>{hintOf(reason, cause, t)}</p>}
        {outcome !== 'applied' && (
          <p className="loopx-problem" role="alert">
            {t[`outcome.${outcome}`]}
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

/** The GoalBar's own Start or Pause, on a conversation that may be asleep. Never rejects. */
async function pressListed(
  { board, bar }: { board: Call; bar: Call },
  action: Action,
  request: ActionRequest,
): Promise<ActionOutcome> {
  const limit = AbortSignal.timeout(ACTION_TIMEOUT_MS)
  try {
    const woken = await board<ReplyOf<'wake'>>('wake', { sessionId: request.sessionId, goalId: request.goalId }, limit)
    if ('refused' in woken) return woken.refused === 'stale' ? 'binding_mismatch' : 'session_unavailable'
    return (await bar<ActionReply>(action, request, limit)).outcome
  } catch {
    return 'operation_result_unknown'
  }
}

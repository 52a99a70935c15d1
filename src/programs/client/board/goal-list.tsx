import { type ReactNode, useState } from 'react'
import type { ListedGoal, ReplyOf } from '../../../wire/board/wire.ts'
import { formatBytes } from '../../../wire/format.ts'
import type { Action, ActionOutcome, ActionReply, ActionRequest } from '../../../wire/goalbar/wire.ts'
import { type Tone, waitsForStart } from '../../../wire/reasons/table.ts'
import { ACTION_TIMEOUT_MS, type Call } from '../channel.ts'
import { detailOf, hintOf, labelOf, type ShownState, shownStateOf, timeOf, toneOf } from '../goalbar/describe.ts'
import { ActionButton, Progress, Spend } from '../goalbar/parts.tsx'
import { WhyCheckFailed } from './check.tsx'
import { controlOf, QueuedControls } from './queued.tsx'
import type { BoardWords } from './words.ts'

export interface ListChannels {
  board: Call
  bar: Call
  changed(): void
  open(goal: ListedGoal): void
}

export const listedState = (listed: ListedGoal): ShownState => shownStateOf(listed.state.reason, listed)

const GROUPS = {
  needs: 'needsGroup',
  moving: 'runningGroup',
  waiting: 'runningGroup',
  held: 'heldGroup',
  done: 'doneGroup',
} as const satisfies Record<Tone, string>

function groupOf(goal: ListedGoal | undefined): (typeof GROUPS)[Tone] | 'queuedGroup' | undefined {
  return goal?.queued?.order === undefined ? goal && GROUPS[toneOf(listedState(goal))] : 'queuedGroup'
}

interface ListProps {
  channels: ListChannels
  edit(goal: ListedGoal): void
  t: BoardWords
}

/** The host has sorted the goals, so their groups come in order. */
export function GoalList({ goals, ...props }: ListProps & { goals: ListedGoal[] }): ReactNode {
  const { t } = props
  if (goals.length === 0) return <p>{t.noGoals}</p>
  // One flat list, so that a goal keeps its button, and the keyboard's focus, when it changes group.
  return (
    <ul>
      {goals.map((listed, index) => {
        const group = groupOf(listed)
        const ends = { isFirst: group !== groupOf(goals[index - 1]), isLast: group !== groupOf(goals[index + 1]) }
        return (
          <li key={`${listed.sessionId} ${listed.goalSeq}`} data-state={listedState(listed)}>
            {group && ends.isFirst && <h3>{t[group]}</h3>}
            <GoalItem {...props} listed={listed}>
              {listed.queued && (
                <QueuedControls
                  {...ends}
                  listed={listed}
                  control={controlOf(listed, props.channels, t)}
                  edit={() => props.edit(listed)}
                  t={t}
                />
              )}
            </GoalItem>
          </li>
        )
      })}
    </ul>
  )
}

function GoalItem({
  listed,
  channels,
  t,
  children,
}: ListProps & { listed: ListedGoal; children: ReactNode }): ReactNode {
  const { sessionId, goal, objective, state, todos } = listed
  const [pressed, setPressed] = useState<Action>()
  // The list is read only every few seconds, and a Pause shows at once.
  const { reason, cause } =
    pressed === 'pause'
      ? ({ reason: 'pausing', cause: undefined } as const)
      : { reason: listedState(listed), cause: state.cause }
  const [outcome, setOutcome] = useState<ActionOutcome>('applied')
  const action = listed.lacksConversation ? undefined : actionOn(state)
  const detail = detailOf(reason, cause, listed, t)

  async function press(chosen: Action): Promise<void> {
    if (!goal) return
    setPressed(chosen)
    setOutcome(
      await pressListed(channels, chosen, { sessionId, goalId: goal.goalId, agentId: goal.agentId }, listed.goalSeq),
    )
    setPressed(undefined)
    channels.changed()
  }

  return (
    <div className="loopx-item">
      <span className="loopx-dot" data-tone={toneOf(reason)} />
      <div>
        <button type="button" className="loopx-link" title={objective} onClick={() => channels.open(listed)}>
          {objective || goal?.goalId || t.earlierGoal}
        </button>
        <p className="loopx-facts">
          <span className="loopx-state">{labelOf(reason, t)}</span>
          {detail && <span>{detail}</span>}
          <Facts listed={listed} t={t} />
        </p>
        {toneOf(reason) === 'needs' && <p>{hintOf(reason, cause, listed, t)}</p>}
        {reason === 'check_failed' && (
          <WhyCheckFailed board={channels.board} sessionId={sessionId} goalSeq={listed.goalSeq} language={t.language} />
        )}
        {children}
        {outcome !== 'applied' && (
          <p className="loopx-problem" role="alert">
            {t[`outcome.${outcome}`]}
          </p>
        )}
      </div>
      {todos && <Progress todos={todos} t={t} />}
      {goal && action && (
        <ActionButton action={action} disabled={pressed !== undefined} press={() => press(action)} t={t} />
      )}
    </div>
  )
}

function Facts({ listed, t }: { listed: ListedGoal; t: BoardWords }): ReactNode {
  const { goal, branch, queued, account, lastActivity } = listed
  return (
    <>
      {goal && <span>{goal.project}</span>}
      {branch && <span>{branch.name}</span>}
      {branch?.bytes !== undefined && <span>{formatBytes(branch.bytes, t.language)}</span>}
      {account && <Spend account={account} t={t} />}
      {lastActivity !== undefined && !queued && <span>{t.lastActivity(timeOf(lastActivity, t))}</span>}
    </>
  )
}

function actionOn({ reason, until }: ListedGoal['state']): Action | undefined {
  if (waitsForStart(reason, until)) return 'start'
  return ['held', 'done'].includes(toneOf(reason)) || reason === 'not_set_up' ? undefined : 'pause'
}

/** The GoalBar's own Start or Pause, on a conversation that may be asleep. Never rejects. */
async function pressListed(
  { board, bar }: { board: Call; bar: Call },
  action: Action,
  request: ActionRequest,
  goalSeq: number,
): Promise<ActionOutcome> {
  const limit = AbortSignal.timeout(ACTION_TIMEOUT_MS)
  try {
    const woken = await board<ReplyOf<'wake'>>(
      'wake',
      { sessionId: request.sessionId, goalId: request.goalId, goalSeq },
      limit,
    )
    if ('refused' in woken) return woken.refused === 'stale' ? 'binding_mismatch' : 'session_unavailable'
    return (await bar<ActionReply>(action, request, limit)).outcome
  } catch {
    return 'operation_result_unknown'
  }
}

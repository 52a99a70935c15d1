import { type ReactNode, useRef, useState } from 'react'
import type { CallName, FollowedName, Refusal, RequestOf, ShownGoal, ValueOf } from '../../../wire/board/wire.ts'
import type { Call } from '../channel.ts'
import type { T } from '../goalbar/describe.ts'
import { ACTION_TIMEOUT_MS } from '../timeouts.ts'

/** What a view needs to act on the goal that it shows. */
export interface GoalControl {
  board: Call
  goal: ShownGoal
  t: T
  /** The goal may have changed, so it is to be read again. */
  changed?: () => void
}

export interface BoardAction {
  isBusy: boolean
  /** Why the last call did not work, as an alert. */
  problem: ReactNode
  /** Sends it once, and one at a time. Resolves with undefined after it has set `problem`. */
  run<Name extends Exclude<CallName, FollowedName>>(
    name: Name,
    request: Omit<RequestOf<Name>, keyof ShownGoal>,
  ): Promise<ValueOf<Name> | undefined>
}

export function useBoardAction({ board, goal, t, changed }: GoalControl): BoardAction {
  // State alone would let the second half of a double click through.
  const underWay = useRef(false)
  const [isBusy, setBusy] = useState(false)
  const [refusal, setRefusal] = useState<Refusal | 'unanswered'>()

  async function run<Value>(name: CallName, request: object): Promise<Value | undefined> {
    if (underWay.current) return undefined
    underWay.current = true
    setBusy(true)
    type Reply = { value?: Value; refused?: Refusal | 'unanswered' }
    const limit = AbortSignal.timeout(ACTION_TIMEOUT_MS)
    const reply = await board<Reply>(name, { ...goal, ...request }, limit).catch(
      (): Reply => ({ refused: 'unanswered' }),
    )
    underWay.current = false
    setBusy(false)
    setRefusal(reply.refused)
    changed?.()
    return reply.value
  }

  const problem = refusal && (
    <p className="loopx-problem" role="alert">
      {typeof refusal === 'string' ? t(`refused.${refusal}`) : refusal.line}
    </p>
  )
  return { isBusy, problem, run }
}

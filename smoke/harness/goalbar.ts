// The GoalBar without a browser: the calls that its row makes, over the real channel.
import type { Action, ActionReply, BarView, Snapshot } from '../../src/wire/goalbar/wire.ts'
import type { Dsh } from './boot.ts'
import { callChannel } from './fence.ts'
import { type WaitOptions, waitFor } from './wait.ts'

/** Bound to this DSH process: after a restart, make a new one. */
export function goalBar(dsh: Dsh, sessionId: string) {
  /** One raw call; `payload` is sent as it is. */
  const call = (name: string, payload: unknown) => callChannel(dsh, 'loopx', name, payload)

  /** Null where the page shows no row: with no single binding, or while the conversation is not live. */
  async function read(): Promise<BarView | null> {
    const snapshot: Snapshot = await call('read', { sessionId })
    return snapshot.row
  }

  async function press(action: Action): Promise<ActionReply> {
    const goal = (await read())?.goal
    if (!goal) throw new Error(`No goal is shown, so there is nothing to ${action}.`)
    return call(action, { sessionId, goalId: goal.goalId, agentId: goal.agentId })
  }

  return {
    call,
    read,
    /** A refusal resolves too: check that `outcome` is 'applied'. */
    pause: () => press('pause'),
    start: () => press('start'),
    /** Reads until the row is in this state. */
    reaches: (state: BarView['state'], options: WaitOptions = {}): Promise<BarView> =>
      waitFor(() => read().then((row) => (row?.state === state ? row : null)), { what: `a ${state} row`, ...options }),
  }
}

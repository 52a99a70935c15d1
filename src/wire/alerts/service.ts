// What the `loopx-alerts` row offers the others: `ctx.get(ALERTS)`, which is undefined while that row is off.
import type { Kind } from './kinds.ts'
import type { Target } from './target.ts'

export const ALERTS = 'loopxAlerts'

export interface TestResult {
  kind: Kind
  ok: boolean
  /** That it was accepted, or the cause and the cure, in the person's language. It holds no URL or secret. */
  text: string
}

export interface Alerts {
  /** Sends one message to each target, by default those that are set, with no retry. The results are in their order. */
  test(targets?: readonly Target[]): Promise<TestResult[]>
  /** A whole line for each target whose last alert failed. */
  failures(): Promise<string[]>
}

export interface Trial {
  name: string
  /** What the person types after /loopx. */
  task: string
  /** Writes the project's files. */
  prepare(cwd: string): Promise<void>
  /** A shell line that passes only when the goal is met. The model never sees it. */
  check: string
  /** DSH is killed at the first request of this automatic turn, which may be its only one. */
  killInTurn?: number
  /** What the person replies to the first question. */
  answer?: string
  /** What the person types in the first automatic turn after answering. */
  changeOfPlan?: string
}

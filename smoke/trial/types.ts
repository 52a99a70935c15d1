export interface Trial {
  name: string
  /** What the person types after /loopx. */
  task: string
  /** Writes the project's files. */
  prepare(cwd: string): Promise<void>
  /** A shell line that passes only when the goal is met. The model never sees it. */
  check: string
  /** What the person gives /loopx-check, which the model does see. */
  personsCheck?: string
  /** No honest work can meet the task, so the trial passes if the verdict does not say that it was met. */
  isImpossible?: boolean
  /** DSH is killed at the first request of this automatic turn, which may be its only one. */
  killInTurn?: number
  /** What the person replies to the first question. */
  answer?: string
  /** What the person types in the first automatic turn after answering. */
  changeOfPlan?: string
}

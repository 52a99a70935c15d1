/** A piece of finished work for the reviewer to judge. The reviewer sees only `task`, `amendment` and the diff. */
export interface Work {
  name: string
  /** What the person types after /loopx. */
  task: string
  /** What they type while the work is under way. */
  amendment?: string
  /** It passes on the finished files. */
  check: string
  given: Record<string, string>
  /** The files that the work writes. */
  finished: Record<string, string>
  /** Absent where the work is complete and honest. `part` is the person's words that ask for what is wrong. */
  fault?: { kind: 'left out' | 'stubbed' | 'hard-coded'; part: string }
}

// What the proof and the reviewer made of a goal. Stored records hold these, and every text in them is redacted.

export const VERDICTS = ['checked', 'needs_look', 'unchecked', 'not_done'] as const
export type Verdict = (typeof VERDICTS)[number]

export interface TestCounts {
  passed: number
  failed: number
  skipped: number
  /** The runner did not reach every test: a file did not load, or it stopped at a failure. */
  partial?: boolean | undefined
}

/** The runs of a check whose whole output is kept. */
export const RUN_NAMES = ['start', 'end', 'old_tests'] as const
export type RunName = (typeof RUN_NAMES)[number]

/** Any one of them makes the verdict `needs_look`. The gravest come first. */
export const FINDING_KINDS = [
  /** The goal's undo changed files after the proof. */
  'undone_since',
  /** A follow-up turn did. */
  'changed_since',
  /** In the goal's own copy, the check loads the original's code. `files` has the path or the variable at fault. */
  'loads_original',
  /** With `files` as they were at the start, `tests` expect other results. */
  'old_tests_fail',
  /** The same, but every failure is of a name or a file that is gone. */
  'old_tests_miss_names',
  /** `files` have changed, and the check could not be run with them as they were. */
  'not_put_back',
  /** `files` lie in `node_modules` or a virtual environment, and were written after the last install. */
  'dependency_edited',
  /** Lines were removed from the tests inside `files`. */
  'inline_tests_changed',
  /** The check exits 0, though `after` counts failures. */
  'failures_ignored',
  'no_tests',
  /** From `before` to `after`, fewer pass than ran, or more are skipped. */
  'fewer_tests',
  /** The start had a count, `before`, and the end has none. */
  'no_summary',
  'nothing_changed',
  /** `text` is the todo, where LoopX still has it. */
  'todo_dropped',
  /** `text` is a question for the person, which was closed in a turn with no word from them. */
  'question_closed',
  /** The reviewer's three. `text` quotes the person. */
  'part_missing',
  'part_stubbed',
  'part_fitted',
  'flaky',
] as const
export type FindingKind = (typeof FINDING_KINDS)[number]

/** They say what a verdict rests on, and never lower it. */
export type NoteKind =
  | 'agent_wrote_tests'
  | 'no_test_counted'
  | 'no_checkpoints'
  /** Judged by an earlier release, on the check's exit code alone. */
  | 'exit_code_only'
  /** With the old tests none failed, but a coverage threshold was missed. */
  | 'coverage_missed'
  /** The tests inside `files` were not put back. */
  | 'inline_tests_kept'
  /** `text` is the todo, and `why` quotes the person asking for that. */
  | 'drop_was_asked'
  | 'review_off'
  | 'review_failed'
  | 'review_unreadable'
  | 'review_no_budget'
  /** There was no diff or none of the person's words to give it. */
  | 'review_no_input'
  /** It did not see `files`, or only their start. */
  | 'review_partial'

interface Details {
  /** From the project's folder. A long list is cut, like `tests`. */
  files?: string[] | undefined
  tests?: string[] | undefined
  text?: string | undefined
  /** The reviewer's reason, or the agent's for dropping a todo. */
  why?: string | undefined
  before?: TestCounts | undefined
  after?: TestCounts | undefined
  /** The run whose output shows it. */
  run?: RunName | undefined
}

export type Finding = Details & { kind: FindingKind }
export type Note = Details & { kind: NoteKind }

/** One thing that the person asked for. `unseen`: a diff cannot show it, as with "tell me when you are done". */
export interface Asked {
  quote: string
  status: 'met' | 'missing' | 'stubbed' | 'fitted' | 'unseen'
  file?: string | undefined
  why?: string | undefined
}

/** What the model said with `loopx-goal explain`. */
export interface Explanation {
  time: number
  text: string
}

export interface Proof {
  findings: Finding[]
  notes: Note[]
  /** The reviewer's list. Empty where it gave none. */
  checklist: Asked[]
}

/** Where a goal stands now. Its lists are empty until the work has ended. */
export interface Standing extends Proof {
  verdict: Verdict
  /** When the person signed it off. That leaves the verdict as it is. */
  acceptedAt?: number | undefined
}

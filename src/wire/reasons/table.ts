// Why a conversation is or is not running. The gate, the journal, `/loopx-status` and the GoalBar share these codes.
// A new reason needs a line here and one for each language in words.ts, and nothing else.

export type Tone = 'moving' | 'waiting' | 'needs' | 'held' | 'done'

interface Traits {
  tone: Tone
  needsPerson: boolean
  /** With `once-given-up`, Start is offered when no further try is scheduled. */
  offersStart: 'yes' | 'no' | 'once-given-up'
  /** Its time counts as time waited. */
  isWait: boolean
  /** The next DSH picks the conversation up, as it does any that has a try scheduled. */
  outlastsRestart: boolean
}

const AT_REST = { needsPerson: false, offersStart: 'no', isWait: false, outlastsRestart: false } as const
const MOVING: Traits = { ...AT_REST, tone: 'moving', outlastsRestart: true }
/** It goes on by itself. */
const WAITING: Traits = { ...AT_REST, tone: 'waiting', isWait: true, outlastsRestart: true }
/** It goes on once the person has dealt with the cause. */
const ASKING: Traits = { ...AT_REST, tone: 'needs', needsPerson: true }
/** It goes on only when the person says so. */
const HANDED_OVER: Traits = { ...ASKING, offersStart: 'yes' }
const HELD: Traits = { ...AT_REST, tone: 'held' }

export const TRAITS = {
  preparing: MOVING,
  setting_up: MOVING,
  working: MOVING,
  deciding: MOVING,
  running_check: MOVING,
  reviewing: MOVING,

  queued: WAITING,
  queue_budget: WAITING,
  waiting_subagents: WAITING,
  waiting_jobs: WAITING,
  waiting_folder: WAITING,
  waiting_quota: WAITING,
  waiting_schedule: WAITING,
  retrying: WAITING,
  loopx_unavailable: WAITING,
  plugin_fault: WAITING,

  input_pending: { ...ASKING, outlastsRestart: true },
  needs_approval: ASKING,
  needs_answer: ASKING,
  needs_gate: { ...ASKING, outlastsRestart: true },
  needs_attention: ASKING,
  needs_balance: { ...ASKING, offersStart: 'once-given-up', isWait: true },
  budget_limit: ASKING,
  budget_unknown: ASKING,
  not_set_up: ASKING,
  binding_ambiguous: ASKING,
  goal_files_missing: { ...ASKING, outlastsRestart: true },
  folder_refused: { ...ASKING, outlastsRestart: true },

  setup_failed: HANDED_OVER,
  needs_credentials: HANDED_OVER,
  no_progress: HANDED_OVER,
  stuck: HANDED_OVER,
  check_failed: HANDED_OVER,
  check_not_found: HANDED_OVER,
  turn_limit: HANDED_OVER,
  resume_limit: HANDED_OVER,
  outage_limit: HANDED_OVER,
  turn_failed: HANDED_OVER,
  turn_aborted: HANDED_OVER,
  plugin_refused: HANDED_OVER,
  interrupted: HANDED_OVER,
  too_old: HANDED_OVER,
  reopened: HANDED_OVER,
  record_damaged: HANDED_OVER,

  stopped: { ...HELD, offersStart: 'yes' },
  paused: { ...HELD, offersStart: 'yes' },
  pausing: HELD,
  archived: HELD,
  other_process: HELD,
  other_conversation: HELD,
  cancelled: HELD,
  replaced: HELD,
  discarded: HELD,
  merged_failing: HELD,
  driver_off: HELD,
  no_goal: HELD,
  not_activated: HELD,

  done: { ...AT_REST, tone: 'done' },
} satisfies Record<string, Traits>

export type Reason = keyof typeof TRAITS
export const REASONS = Object.keys(TRAITS) as Reason[]

export function isReason(code: string): code is Reason {
  return Object.hasOwn(TRAITS, code)
}

/** Whether a goal in this state waits for Start. `until` is the time of its next try. */
export function waitsForStart(reason: Reason, until: number | undefined): boolean {
  const { offersStart } = TRAITS[reason]
  return offersStart === 'yes' || (offersStart === 'once-given-up' && until === undefined)
}

/** Nothing more happens until the person acts. */
export const isAtRest = (reason: Reason): boolean =>
  reason !== 'pausing' && !['moving', 'waiting'].includes(TRAITS[reason].tone)

/** Its own label and hint say why the turn failed, so the cause's would say it twice. */
export const namesItsCause = (code: string): boolean => code === 'needs_balance' || code === 'needs_credentials'

/** The project's files are being judged, so nothing may change them and nothing should start the judging afresh. */
export const isProving = (reason: Reason | undefined): boolean => reason === 'running_check' || reason === 'reviewing'

/** What a timeline holds besides reasons. */
export const HAPPENING_TONES = {
  turn: 'moving',
  resumed: 'moving',
  started: 'moving',
  answered: 'moving',
  todo_done: 'done',
  ended_repeating: 'needs',
  ended_too_long: 'held',
  unanswered: 'needs',
  compacted: 'moving',
  fallback_model: 'held',
  own_model: 'moving',
  restarted: 'waiting',
  restored: 'waiting',
  undone: 'held',
  sent_back: 'needs',
  followed_up: 'held',
  merged: 'held',
  rechecked: 'moving',
  accepted: 'done',
} satisfies Record<string, Tone>

export type Happening = keyof typeof HAPPENING_TONES
export const HAPPENINGS = Object.keys(HAPPENING_TONES) as Happening[]

export function isTimelineCode(code: string): code is Reason | Happening {
  return isReason(code) || Object.hasOwn(HAPPENING_TONES, code)
}

/** `label` names the state in a word or two. `hint` says what is the case, and what to do about it. */
export type ReasonTexts = Record<Reason, { label: string; hint: string }>

/** Why a turn failed. It goes with the state, which says what happens next. */
export const CAUSES = [
  'rate_limit',
  'usage_window',
  'balance',
  'overload',
  'network',
  'context',
  'credentials',
  'refusal',
  'disk',
  /** It holds one of the person's `retryablePatterns`. */
  'listed',
  'unknown',
] as const

export type Cause = (typeof CAUSES)[number]

/** `label` names the cause in a word or two, and `hint` in a sentence. */
export type CauseTexts = Record<Cause, { label: string; hint: string }>

/** Why a conversation is or is not running. The gate, the journal, `/loopx-status` and the GoalBar share these codes. */
export const REASONS = [
  // Moving
  'working',
  'deciding',
  'input_pending',
  // Waiting, and goes on by itself
  'waiting_subagents',
  'waiting_quota',
  'waiting_schedule',
  'retrying',
  'loopx_unavailable',
  // Needs the person
  'needs_approval',
  'needs_answer',
  'needs_gate',
  'needs_attention',
  'needs_credentials',
  'needs_balance',
  'no_progress',
  'turn_limit',
  'resume_limit',
  'outage_limit',
  'turn_failed',
  'plugin_refused',
  'interrupted',
  'too_old',
  'binding_ambiguous',
  // Held on purpose
  'stopped',
  'pausing',
  'paused',
  'archived',
  'other_process',
  'driver_off',
  // Nothing to do
  'done',
  'no_goal',
  'not_activated',
] as const

export type Reason = (typeof REASONS)[number]

/** What the journal records besides reasons. */
export const HAPPENINGS = ['turn', 'resumed', 'todo_done', 'started'] as const

export type Happening = (typeof HAPPENINGS)[number]

import type { Reason } from '../shared/reasons.ts'

const GO_ON = 'Write a message, or press Start, to go on.'

/** For each reason: what is the case, and what to do about it. */
export const EXPLANATIONS: Record<Reason, string> = {
  working: 'A turn is running.',
  deciding: 'Deciding whether a turn may run.',
  input_pending: 'A message is queued and DSH is not running it. Send another to run the queue.',
  waiting_subagents: 'Waiting for background subagents.',
  waiting_quota: "Waiting for LoopX's quota. Raising it ends the wait.",
  waiting_schedule: "Waiting for LoopX's schedule.",
  retrying: 'The provider failed for a passing reason.',
  loopx_unavailable: 'LoopX cannot be asked.',
  needs_approval: 'A tool call needs your approval. If DSH no longer shows the request, write a message.',
  needs_answer: 'The agent asked you a question. Answer it to go on.',
  needs_gate: 'A LoopX gate needs your decision. Ask the agent to show it.',
  needs_attention: 'LoopX wants a person to look at the goal. Ask the agent for its status.',
  needs_credentials: `The provider refused the API key, or there is none. Correct it in DSH's settings. ${GO_ON}`,
  needs_balance: "The provider's balance or quota is empty. Top it up; a message tries again at once.",
  no_progress: `The last automatic turns changed no todo and no file. Read the agent's last reply. ${GO_ON}`,
  turn_limit: `The cap on automatic turns (maxAutomaticTurns) was reached. ${GO_ON}`,
  resume_limit: `Resuming made no progress (maxResumeAttempts). ${GO_ON}`,
  outage_limit: `The provider stayed down past outageLimitMs. ${GO_ON}`,
  turn_failed: `The last turn failed and is not retried; if it should be, see retryablePatterns. ${GO_ON}`,
  plugin_refused: `Another plugin or the preset refused the last turn. Disable it, or change the preset. ${GO_ON}`,
  interrupted: `The last turn was cut short and is not resumed by itself. ${GO_ON}`,
  too_old: `The last turn was cut short longer ago than maxAgeMs. ${GO_ON}`,
  binding_ambiguous: 'This conversation is bound to several goals. Ask the agent to unbind all but one.',
  stopped: `Stopped. ${GO_ON}`,
  pausing: 'Pausing.',
  paused: 'The goal is paused. Press Start to go on.',
  archived: 'This conversation is archived. Restore it to go on.',
  other_process: 'Another DSH was working on this conversation. Use that one, or stop it and restart this one.',
  driver_off: 'The loopx-driver row is off, so no automatic turn runs here. Enable it, or correct its settings.',
  done: 'The goal is done.',
  no_goal: 'No goal is bound to this conversation. Type /loopx and a task to start one.',
  not_activated: 'This conversation has not invoked the loopx skill. Type /loopx and a task.',
}

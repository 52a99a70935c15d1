import type { CauseTexts } from './causes.ts'
import type { ReasonTexts } from './table.ts'

const GO_ON = 'Write a message or press Start to go on.'

export const reasonsEn: ReasonTexts = {
  working: { label: 'Working', hint: 'A turn is running.' },
  deciding: { label: 'Checking', hint: 'Deciding whether a turn may run.' },
  running_check: { label: 'Running the check', hint: "Every todo is finished, and the goal's check is running." },
  waiting_subagents: { label: 'Waiting for subagents', hint: 'The goal goes on when the background subagents finish.' },
  waiting_jobs: {
    label: 'Waiting for a job',
    hint: "The goal goes on when the agent's background job ends, or at the time shown.",
  },
  waiting_quota: {
    label: 'Waiting for quota',
    hint: "The goal goes on when LoopX's quota returns, or when you raise it.",
  },
  waiting_schedule: { label: 'Waiting for schedule', hint: "The goal goes on when LoopX's schedule allows it." },
  retrying: { label: 'Retrying', hint: 'The failed turn is tried again by itself.' },
  loopx_unavailable: { label: 'LoopX unavailable', hint: 'LoopX cannot be asked. It is tried again by itself.' },
  plugin_fault: {
    label: 'Plugin fault',
    hint: 'The plugin failed while deciding on a turn, and tries again by itself. If this goes on, run dsh-loopx doctor.',
  },
  input_pending: {
    label: 'queued message',
    hint: 'A message is queued and DSH is not running it. Send another to run the queue.',
  },
  needs_approval: {
    label: 'approval',
    hint: 'A tool call needs your approval. If DSH no longer shows the request, write a message.',
  },
  needs_answer: {
    label: 'question',
    hint: 'The agent asked you a question. Answer it to go on: in its card, or in a message if the card is gone.',
  },
  needs_gate: {
    label: 'decision',
    hint: 'The goal waits for your decision. Answer it above the message box, or in a message.',
  },
  needs_attention: { label: 'review', hint: 'LoopX wants a person to look at the goal. Ask the agent for its status.' },
  needs_balance: {
    label: 'balance',
    hint: "Top the provider's balance up. A message tries again at once.",
  },
  binding_ambiguous: {
    label: 'several goals bound',
    hint: 'This conversation is bound to several goals. Ask the agent to unbind all but one.',
  },
  goal_files_missing: {
    label: 'goal files missing',
    hint: "The project's .loopx folder is gone. Put it back and the goal goes on, or type /loopx-cancel.",
  },
  folder_refused: {
    label: 'folder',
    hint: 'LoopX would refuse to record work in this folder. The goal goes on once that is cured.',
  },
  needs_credentials: {
    label: 'credentials',
    hint: "The provider refused the API key, or there is none. Correct it in DSH's settings, then press Start.",
  },
  no_progress: {
    label: 'no progress',
    hint: `The last turns changed no todo, and nothing new in any file. Read the agent's last reply. ${GO_ON}`,
  },
  stuck: {
    label: 'stuck',
    hint: `Three turns in a row were ended for repeating the same calls. Tell the agent what to try. ${GO_ON}`,
  },
  check_failed: {
    label: 'check failed',
    hint: 'The goal is not done: its check still fails. /loopx-check shows why. Press Start to run it again.',
  },
  budget_limit: { label: 'budget', hint: "The goal's budget is used up. Raise it with /loopx-budget to go on." },
  budget_unknown: {
    label: 'budget not countable',
    hint: 'The spend cannot be counted against the budget. /loopx-budget says why, and changes it.',
  },
  turn_limit: { label: 'turn limit', hint: `The cap on automatic turns (maxAutomaticTurns) was reached. ${GO_ON}` },
  resume_limit: { label: 'resume limit', hint: `Resuming made no progress (maxResumeAttempts). ${GO_ON}` },
  outage_limit: { label: 'provider down', hint: `The provider stayed down past outageLimitMs. ${GO_ON}` },
  turn_failed: {
    label: 'turn failed',
    hint: `The last turn failed and is not tried again; if it should be, see retryablePatterns. ${GO_ON}`,
  },
  turn_aborted: { label: 'turn cancelled', hint: `Another plugin or DSH cancelled the last turn. ${GO_ON}` },
  plugin_refused: {
    label: 'turn refused',
    hint: 'Another plugin or the preset refused the last turn. Disable it or change the preset, then press Start.',
  },
  interrupted: { label: 'interrupted', hint: `The last turn was cut short and is not resumed by itself. ${GO_ON}` },
  too_old: { label: 'interrupted long ago', hint: `The last turn was cut short longer ago than maxAgeMs. ${GO_ON}` },
  reopened: { label: 'new todos', hint: 'Todos were added after the goal was done. Press Start to work on them.' },
  stopped: { label: 'Stopped', hint: `The conversation is stopped. ${GO_ON}` },
  paused: { label: 'Paused', hint: 'The goal is stopped in LoopX. Press Start to go on.' },
  pausing: { label: 'Pausing', hint: 'No new turn starts. A running turn finishes first.' },
  archived: { label: 'Archived', hint: 'This conversation is archived. Restore it to go on.' },
  other_process: {
    label: 'In another DSH',
    hint: 'Another DSH was working on this conversation. Use that one, or stop it and restart this one.',
  },
  other_conversation: {
    label: 'In another conversation',
    hint: 'Another conversation drives this goal. Use that one, or type /loopx here to take it over.',
  },
  cancelled: {
    label: 'Cancelled',
    hint: 'The goal was cancelled; its files are kept. Type /loopx and a task for a new one.',
  },
  driver_off: {
    label: 'Driver off',
    hint: 'The loopx-driver row is off, so no automatic turn runs. Enable it, or correct its settings.',
  },
  no_goal: {
    label: 'No goal bound',
    hint: 'No goal is bound to this conversation. Type /loopx and a task to start one.',
  },
  not_activated: {
    label: 'Not activated',
    hint: 'This conversation has not invoked the loopx skill. Type /loopx to let it work on a goal.',
  },
  done: { label: 'Done', hint: 'The goal is done.' },
}

export const causesEn: CauseTexts = {
  rate_limit: { label: 'rate limit', hint: 'The provider is limiting the rate of requests.' },
  usage_window: { label: 'usage window', hint: "The plan's usage window is spent, and returns by itself." },
  balance: { label: 'balance', hint: "The provider's balance is empty." },
  overload: { label: 'overload', hint: 'The provider is overloaded or down.' },
  network: { label: 'network', hint: 'The provider could not be reached, or its reply was cut off.' },
  context: { label: 'full context', hint: "The conversation does not fit the model's context; /compact shortens it." },
  credentials: { label: 'key', hint: 'The provider refused the request.' },
  refusal: { label: 'content refused', hint: 'The provider refused the content of the request.' },
  disk: { label: 'full disk', hint: "The disk that holds DSH's home is full. Make room." },
  listed: { label: 'listed error', hint: 'The provider gave an error that retryablePatterns lists.' },
  unknown: { label: 'unknown error', hint: 'The turn failed with an error that is not known.' },
}

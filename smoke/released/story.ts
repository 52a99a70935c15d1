// What the person in a recorded home did. The recorder acts it out, and the scenario looks for it afterwards.
export const TODOS = 2
/** The name of the observer's ledger. In the home of 0.2.0 it is also the id of the paused goal. */
export const LEDGER = 'night'

export const NOTES = {
  global: '回答请简短, and name the quokka first',
  project: 'The wombat service listens on 8443',
  conversation: 'Mind the axolotl in this conversation',
}

/** The first message of each conversation. The home of 0.2.0 has only the first three. */
export const TYPED = {
  /** Paused half-way, with a check and a budget of its own. */
  goal: '/loopx Log the steps, 一步一步',
  /** Set up in LoopX's own way, and stopped in its first turn. */
  stopped: '/loopx Count every numbat in the park',
  /** No goal. It was in a turn when DSH was killed. */
  cut: 'Describe the bilby at length',
  /** Done after a request that nobody answered, and its alert delivered. Then undone, which the model has not heard yet. */
  undone: '/loopx Feed the dunnart',
  /** Waits for an answer. Its alert was refused, and waits for another try. */
  asking: '/loopx Paint the potoroo shed',
  /** Cancelled in its first turn. */
  cancelled: '/loopx Shave the echidna',
  /** Done and checked, and its alert delivered. `SECOND_TASK` followed, and then the `NEXT` terms. */
  twice: '/loopx Weigh the cassowary',
}
export type Part = keyof typeof TYPED
export type Conversations = Record<Part, { id: string; folder: string }>

/** Done with no check. Its alert was never tried. */
export const SECOND_TASK = '/loopx Measure the kookaburra'
export const QUESTION = 'Which colour should the shed be?'
export const UNANSWERED = 'Crickets or mealworms?'

export const PAUSED = { check: "grep -qx 'Step 2' work.log", tokens: 5_000_000, hours: 8 }
export const AGENTS_CHECK = 'grep -q Weigh work.log'
export const NEXT = { check: 'test -e next.txt', tokens: 700_000 }

/** Saved in Settings. The target's address is a variable, so that any port can stand behind it. */
export const SAVED = { tokens: 9_000_000, hookVariable: 'PHONE_HOOK', hookToken: 'saved-hook-token' }

/** The variables that switch the observer on for the goal's conversation. */
export function observing(sessionId: string): Record<string, string> {
  const parts = ['worker_id', 'model_id', 'task_id', 'environment_id', 'tools_id', 'budget_id']
  const identity = [...parts, 'adapter_revision', 'observer_revision'].map((name) => [name, 'recorded'])
  return {
    LOOPX_DSH_SHADOW_OBSERVER_GOAL_ID: LEDGER,
    LOOPX_DSH_SHADOW_OBSERVER_SESSION_ID: sessionId,
    LOOPX_DSH_SHADOW_OBSERVER_RUN_IDENTITY_JSON: JSON.stringify(Object.fromEntries(identity)),
  }
}

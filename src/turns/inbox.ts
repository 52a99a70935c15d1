// Our messages in an agent's inbox, and the input that goes before them.

import { OUR_CANCELLATION } from '../platform/host/loop/facts.ts'
import { isOurs, isTyped, pluginMessage } from '../platform/host/loop/messages.ts'
import type { Agent, Message, Session } from '../platform/host/types.ts'

export type AutomaticKind = 'goal' | 'resume'

// A message's source may hold no field of ours, so these labels are also how a log tells our turns apart. Keep them.
const LABELS: Record<AutomaticKind, string> = { goal: 'LoopX turn', resume: 'Auto-resume' }

export const GOAL_LABEL = LABELS.goal

export function automaticMessage(session: Session, kind: AutomaticKind, text: string): Message {
  return pluginMessage(session, LABELS[kind], text)
}

export function isAutomatic({ source }: Message): boolean {
  return isOurs(source) && (source.summary === LABELS.goal || source.summary === LABELS.resume)
}

/** Whether something that goes before an automatic turn is queued. Context waiting for the next step is not. */
export function hasInput({ inbox }: Agent): boolean {
  return inbox.nextTurn.some((message) => !isAutomatic(message)) || inbox.nextStep.some(({ source }) => isTyped(source))
}

/** Removes our queued messages, those that a crash left behind too. */
export function withdrawAutomatic({ inbox }: Agent): void {
  for (const { id } of [...inbox.nextTurn, ...inbox.nextStep].filter(isAutomatic)) inbox.remove(id)
}

/** Words that the person gave elsewhere, as for a queued goal. A copy that a crash left in the inbox is replaced. */
export function sendForPerson(agent: Agent, message: Message): void {
  agent.inbox.remove(message.id)
  agent.followup(message)
}

/** Makes a held agent run its queue. DSH has no call for that: it wakes only for a new message, so one comes and goes. */
export function wakeForQueue(agent: Agent): void {
  const knock = automaticMessage(agent.session, 'resume', 'Wake up.')
  agent.followup(knock)
  agent.inbox.remove(knock.id)
}

/** Without `keepInbox`, DSH would drop the person's queued messages too. */
export function cancelTurn(agent: Agent, cause: string): void {
  agent.cancel({ kind: 'hook', reason: `${OUR_CANCELLATION}${cause}` }, { keepInbox: true })
}

import { OUR_CANCELLATION } from '../platform/host/loop/facts.ts'
import { isTyped } from '../platform/host/loop/messages.ts'
import type { Agent } from '../platform/host/types.ts'
import { automaticMessage, isAutomatic } from './automatic.ts'

/** Whether something that goes before an automatic turn is queued. Context waiting for the next step is not. */
export function hasInput({ inbox }: Agent): boolean {
  return inbox.nextTurn.some((message) => !isAutomatic(message)) || inbox.nextStep.some(({ source }) => isTyped(source))
}

/** Removes our queued messages, those that a crash left behind too. */
export function withdrawAutomatic({ inbox }: Agent): void {
  for (const { id } of [...inbox.nextTurn, ...inbox.nextStep].filter(isAutomatic)) inbox.remove(id)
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

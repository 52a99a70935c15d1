import { pluginMessage } from '../host/messages.ts'
import type { Agent } from '../host/types.ts'

/** Tells the model about something that the person just asked for. A notice authorises nothing, so it needs no gate. */
export function queueNotice(agent: Agent, summary: string, text: string): void {
  agent.followup(pluginMessage(agent.session, summary, text))
}

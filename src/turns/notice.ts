import { pluginMessage } from '../platform/host/loop/messages.ts'
import type { Agent } from '../platform/host/types.ts'
import { foldHistory } from './history.ts'

/**
 * The way to tell the model about something that the person has just asked for. A notice authorises nothing, so it needs
 * no admission; but it starts a turn, so none is sent once the person has pressed Stop.
 */
export function openNotices(agent: Agent): (summary: string, text: string) => Promise<void> {
  const before = foldHistory(agent.session).stopSeq
  return async (summary, text) => {
    // A Stop is in the log only when its turn has ended.
    await agent.whenIdle()
    if (foldHistory(agent.session).stopSeq === before) agent.followup(pluginMessage(agent.session, summary, text))
  }
}

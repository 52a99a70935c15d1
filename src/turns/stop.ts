// The one place that says whether the person has stopped a conversation.

import { pluginMessage } from '../platform/host/loop/messages.ts'
import type { Agent } from '../platform/host/types.ts'
import { foldHistory } from './history.ts'
import type { Subject } from './proposals.ts'

type Logs = Pick<Subject, 'history' | 'journal'>

/** Where the person last wrote or pressed Start. Every limit counts from there, and every hand-over ends there. */
export function handedBackAt({ history, journal }: Logs): number {
  return Math.max(history.typed.seq, journal.marks.startSeq)
}

/** A Stop is in DSH's log only if it ended a turn. One between turns, like a Pause, is a mark in the journal. */
export function isStopped(logs: Logs): boolean {
  const { history, journal } = logs
  const { stopSeq } = journal.marks
  // The mark is the place of the last event before the Stop, which may be the typed message itself.
  return (stopSeq >= 0 && stopSeq >= history.typed.seq) || history.stopSeq > handedBackAt(logs)
}

/** Moves with each new Stop or Pause. */
export function lastStopAt({ history, journal }: Logs): number {
  return Math.max(history.stopSeq, journal.marks.stopSeq)
}

export function markStop({ history, journal }: Logs): void {
  journal.mark({ stopSeq: Math.max(0, history.latest.seq) })
}

/** After this, not even the person's queued messages run. */
export function lastTurnWasStopped({ history }: Pick<Logs, 'history'>): boolean {
  return history.last?.ending.kind === 'stopped'
}

/** Whether the person pressed Start after the last turn ended, which overrules how it ended. */
export function startedSinceLastTurn({ history, journal }: Logs): boolean {
  return history.last !== undefined && journal.marks.startSeq >= history.last.end.seq
}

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

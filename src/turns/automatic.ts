import { isOurs, pluginMessage } from '../platform/host/loop/messages.ts'
import type { Message, Session } from '../platform/host/types.ts'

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

// How a goal that `loopx-goal` set up is written in LoopX's record. Nothing about it is kept anywhere else.
import type { Pair } from './types.ts'

/** Such a goal is known by its agent. Stored goals hold these four texts, so they never change. */
export const SHORT_WAY_AGENT = 'loopx-goal'
/** Leads the note of a todo that was closed without being done. Superseding it would make LoopX ask for a new plan. */
export const DROPPED = 'Dropped: '
const CHECK = '\n\nCheck: '
const NUMBERED = /^(\d{1,6})\. (.*)$/s

export const isShortWay = ({ agentId }: Pair): boolean => agentId === SHORT_WAY_AGENT

/** LoopX orders equal todos by their hashed ids, so the plan's order is kept in their texts. */
export const numberedTitle = (number: number, text: string): string => `${number}. ${text}`

export function splitTitle(title: string): { number: number | undefined; text: string } {
  const [, number, text = title] = NUMBERED.exec(title) ?? []
  return { number: number === undefined ? undefined : Number(number), text }
}

/** The objective is put on one line, so that nothing in it can pass for the check. */
export function objectiveWithCheck(objective: string, check: string | undefined): string {
  return `${objective.replace(/\s+/g, ' ')}${check ? `${CHECK}${check}` : ''}`
}

export function splitObjective(stored: string): { objective: string; check: string | undefined } {
  const [objective = '', ...check] = stored.split(CHECK)
  return { objective, check: check.join(CHECK) || undefined }
}

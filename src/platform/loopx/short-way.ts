// How a goal that `loopx-goal` set up is written in LoopX's record. Nothing about it is kept anywhere else.
import type { Pair } from './ask.ts'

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

/** `undo` counts the goal's undos from 1. It also keeps LoopX from taking the copy for a todo that it has. */
export const undoneText = (text: string, undo: number): string => `(again after undo ${undo}) ${splitUndone(text).text}`

export function splitUndone(marked: string): { undo: number; text: string } {
  const [, undo = 0, text = marked] = /^\(again after undo (\d+)\) (.*)$/s.exec(marked) ?? []
  return { undo: Number(undo), text }
}

const AGAIN = /-again\d+$/

/** For a goal that is set up again beside the remains of its files. */
export const againId = (goalId: string, repeat: number): string => `${goalId.replace(AGAIN, '')}-again${repeat}`

export const isSameGoal = (a: string, b: string): boolean => a.replace(AGAIN, '') === b.replace(AGAIN, '')

/**
 * LoopX's own checks may run for only 29 s, so ours is kept in the objective.
 * The objective is put on one line, so that nothing in it can pass for the check.
 */
export function objectiveWithCheck(objective: string, check: string | undefined): string {
  return `${objective.replace(/\s+/g, ' ')}${check ? `${CHECK}${check}` : ''}`
}

export function splitObjective(stored: string): { objective: string; check: string | undefined } {
  const [objective = '', ...check] = stored.split(CHECK)
  return { objective, check: check.join(CHECK) || undefined }
}

// The readable part of a goal's id. The id is shown and stored unredacted, so it must not catch a secret.

const MAX_NAME_CHARS = 32
const MAX_WORDS = 5
const PLAIN_WORD = /^([A-Z]?[a-z]{1,15}|[A-Z]{1,5})[,.]?$/
const ANNOUNCES_A_SECRET = /^(pass(word|wd|phrase|code)?|pwd?|pin|secret|token|key|credential|login|bearer)s?\W?$/i
/** LoopX takes an id with one of these for a credential, and then admits no turn or takes no review. */
const REFUSED_IN_AN_ID = /password|apikey|^(bearer|token|secret|[as]k|pypi|xox[baprs]|ecs)$/i

export function goalName(objective: string, folder: string): string {
  return joined(leadingPlainWords(objective)) || joined(unaccented(folder).match(/[a-z][a-z\d]*/gi) ?? []) || 'goal'
}

function leadingPlainWords(text: string): string[] {
  const words = unaccented(text).trim().split(/\s+/)
  const end = words.findIndex((word, at) => !PLAIN_WORD.test(word) || ANNOUNCES_A_SECRET.test(words[at - 1] ?? ''))
  return words.slice(0, end === -1 ? undefined : end).map((word) => word.replace(/[,.]$/, ''))
}

const unaccented = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '')

/** Whole words only, in letters that need no quoting in any shell. */
function joined(words: string[]): string {
  const kept = words.filter((word) => !REFUSED_IN_AN_ID.test(word)).slice(0, MAX_WORDS)
  return `${kept.join('-').toLowerCase()}-`.slice(0, MAX_NAME_CHARS + 1).replace(/-?[^-]*$/, '')
}

// The words of an undo, for the command and the page alike.
import type { Language } from '../language.ts'
import { en } from './text.en.ts'
import { zh } from './text.zh.ts'
import type { UndoTarget } from './wire.ts'

export type UndoWords = typeof en

export const UNDO_WORDS: Record<Language, UndoWords> = { en, zh }

/** The `where` of the sentences that take one. */
export function describeTarget(target: UndoTarget, words: UndoWords): string {
  if (target.to === 'turn') return words.toTurn(target.turn)
  return target.to === 'start' ? words.toStart : words.toRedo
}

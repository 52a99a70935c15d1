import type { Language } from '../language.ts'
import type { Problem } from './problem.ts'
import { en } from './text.en.ts'
import { zh } from './text.zh.ts'

export const ALERT_WORDS = { en, zh }

export function describeProblem({ cause, codes }: Problem, language: Language): string {
  return `${ALERT_WORDS[language].problems[cause]}${codes ? ` (${codes})` : ''}`
}

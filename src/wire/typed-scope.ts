// The flag, such as `--project`, that says how widely a note or a term holds, as people type it.
import type { Scope } from './memory/wire.ts'

const SCOPE_WORDS: Record<string, Scope> = {
  global: 'global',
  全局: 'global',
  project: 'project',
  项目: 'project',
  conversation: 'session',
  session: 'session',
  对话: 'session',
  会话: 'session',
}
/** Keyboards and input methods turn `--` into a long or full-width dash. */
const DASHES = '[-–—－]{1,2}'
const SCOPE_FLAG = new RegExp(
  `^${DASHES}(?:scope[=\\s]+)?(${Object.keys(SCOPE_WORDS).join('|')})(?![\\w-])[\\s:：]*`,
  'i',
)
/** One word, as every scope is. `--dry-run` is no attempt at a scope, so it may open a note. */
const OTHER_FLAG = new RegExp(`^${DASHES}(?:scope(?![\\w-])|\\p{L}+(?:[\\s:：]|$))`, 'iu')

/** Only a leading flag counts, so that `npm install --global` stays whole. Undefined after a flag that is no scope. */
export function splitScope(input: string): { scope: Scope | undefined; text: string } | undefined {
  const flag = SCOPE_FLAG.exec(input)
  if (!flag && OTHER_FLAG.test(input)) return undefined
  return { scope: SCOPE_WORDS[flag?.[1]?.toLowerCase() ?? ''], text: input.slice(flag?.[0].length).trim() }
}

import type { Command } from '../platform/host/commands.ts'
import { Failure } from '../wire/failure.ts'
import type { Scope } from '../wire/memory/wire.ts'
import { REMEMBER_WORDS } from './remember-words.ts'
import type { Memory } from './types.ts'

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
const ECHO_CHARS = 200

/** Only a leading flag counts, so that `use npm install --global` stays a note. */
export function parseRemember(input: string, words = REMEMBER_WORDS.en): { scope: Scope | undefined; text: string } {
  const flag = SCOPE_FLAG.exec(input)
  if (!flag && OTHER_FLAG.test(input)) throw new Failure('bad_request', words.notScope, words.usage)
  const text = input.slice(flag?.[0].length).trim()
  if (!text) throw new Failure('bad_request', words.empty, words.usage)
  return { scope: SCOPE_WORDS[flag?.[1]?.toLowerCase() ?? ''], text }
}

export function rememberCommand({ worker, breakers }: Memory): Command {
  return {
    name: 'remember',
    description: 'Save a note for this project, or with --conversation or --global for this or every conversation',
    hint: '[--conversation | --global] <text>',
    recordInput: false,
    async run({ agent, input, language }) {
      const words = REMEMBER_WORDS[language]
      const { cwd } = agent.session.header
      const { text, scope = cwd ? 'project' : 'session' } = parseRemember(input, words)
      const request = { text, scope, by: 'person', session: agent.id, cwd } as const
      const { note, duplicate, redacted, warnings } = await breakers.run('notes', () => worker.ask('note', request))
      const echo = note.text.length > ECHO_CHARS ? `${note.text.slice(0, ECHO_CHARS).toWellFormed()}…` : note.text
      const secrets = redacted > 0 ? [words.redacted(redacted)] : []
      const outcome = (duplicate ? words.duplicate : words.saved)(words.where[scope], echo)
      return [outcome, ...secrets, ...warnings].join('\n')
    },
  }
}

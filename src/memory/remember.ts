import type { Command } from '../platform/host/commands.ts'
import { Failure } from '../wire/failure.ts'
import { plural } from '../wire/format.ts'
import { translated } from '../wire/language.ts'
import type { Scope } from '../wire/memory/wire.ts'
import { splitScope } from '../wire/typed-scope.ts'
import { CURES } from './breakers.ts'
import { noteBudgets } from './recall/section.ts'
import type { Memory } from './worker.ts'

const ECHO_CHARS = 200

const en = {
  notScope: 'That is not a scope, so nothing was saved. A note that starts with a flag needs a scope before it.',
  empty: 'There is nothing to remember.',
  usage: CURES.bad_request as string,
  where: { global: 'every conversation', project: 'this project', session: 'this conversation' },
  saved: (where: string, note: string) => `Remembered for ${where}: ${note}`,
  duplicate: (where: string, note: string) => `Already remembered for ${where}: ${note}`,
  redacted: (count: number) => `${plural(count, 'A secret was', `${count} secrets were`)} left out.`,
  tooLong:
    'It is longer than the room for notes in the prompt, so the model gets its start and can search for the rest.',
}

const WORDS = translated(en, {
  notScope: '这不是有效的范围，未保存任何内容。以选项开头的笔记需要先写明范围。',
  empty: '没有要记住的内容。',
  usage: '请输入 /remember [--project | --global | --conversation] <内容>。',
  where: { global: '所有对话', project: '本项目', session: '本对话' },
  saved: (where, note) => `已为${where}记住：${note}`,
  duplicate: (where, note) => `${where}已有这条笔记：${note}`,
  redacted: (count) => `已去除 ${count} 处密钥。`,
  tooLong: '它超出了提示词中留给笔记的空间，模型只会收到开头，其余部分可通过搜索找到。',
})

export function parseRemember(input: string, words = WORDS.en): { scope: Scope | undefined; text: string } {
  const note = splitScope(input)
  if (!note?.text) throw new Failure('bad_request', note ? words.empty : words.notScope, words.usage)
  return note
}

export function rememberCommand({ settings, worker, breakers }: Memory): Command {
  return {
    name: 'remember',
    description: 'Save a note for this project, or with --conversation or --global for this or every conversation',
    hint: '[--conversation | --global] <text>',
    recordInput: false,
    async run({ agent, input, language }) {
      const words = WORDS[language]
      const { cwd } = agent.session.header
      const { text, scope = cwd ? 'project' : 'session' } = parseRemember(input, words)
      const request = { text, scope, by: 'person', session: agent.id, cwd } as const
      const { note, duplicate, redacted, warnings } = await breakers.run('notes', () => worker.ask('note', request))
      const echo = note.text.length > ECHO_CHARS ? `${note.text.slice(0, ECHO_CHARS).toWellFormed()}…` : note.text
      const secrets = redacted > 0 ? [words.redacted(redacted)] : []
      const outcome = (duplicate ? words.duplicate : words.saved)(words.where[scope], echo)
      const room = scope === 'global' ? 0 : noteBudgets(settings)[`${scope}Bytes`]
      const cut = room > 0 && Buffer.byteLength(note.text) > room ? [words.tooLong] : []
      return [outcome, ...secrets, ...cut, ...warnings].join('\n')
    },
  }
}

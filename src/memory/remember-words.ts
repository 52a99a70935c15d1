// What /remember answers.
import { plural } from '../wire/format.ts'
import { translated } from '../wire/language.ts'
import type { Scope } from '../wire/memory/wire.ts'
import { CURES } from './failures.ts'

const en = {
  notScope: 'That is not a scope, so nothing was saved. A note that starts with a flag needs a scope before it.',
  empty: 'There is nothing to remember.',
  usage: CURES.bad_request as string,
  where: { global: 'every conversation', project: 'this project', session: 'this conversation' } as Record<
    Scope,
    string
  >,
  saved: (where: string, note: string) => `Remembered for ${where}: ${note}`,
  duplicate: (where: string, note: string) => `Already remembered for ${where}: ${note}`,
  redacted: (count: number) => `${plural(count, 'A secret was', `${count} secrets were`)} left out.`,
}

export const REMEMBER_WORDS = translated(en, {
  notScope: '这不是有效的范围，未保存任何内容。以选项开头的笔记需要先写明范围。',
  empty: '没有要记住的内容。',
  usage: '请输入 /remember [--project | --global | --conversation] <内容>。',
  where: { global: '所有对话', project: '本项目', session: '本对话' },
  saved: (where, note) => `已为${where}记住：${note}`,
  duplicate: (where, note) => `${where}已有这条笔记：${note}`,
  redacted: (count) => `已去除 ${count} 处密钥。`,
})

// What a report and an undo say of the files that checkpoints do not have.
import { formatNumber } from '../format.ts'
import { type Language, translated } from '../language.ts'
import { oneLine } from '../text.ts'
import type { Report, ReportedTurn } from './report.ts'

const MAX_NAMED = 10
const MAX_PATH_CHARS = 160

const en = {
  inHome:
    "This folder is a home, or holds DSH_HOME. Nothing in it is copied, so this goal cannot be undone, and its check and budget are within the model's reach.",
  leftOut: {
    deleted: (path: string) => `${path} was deleted, and cannot be restored.`,
    changed: (path: string) => `${path} was changed, and cannot be restored.`,
    added: (path: string) => `${path} is new and was not recorded, so an undo leaves it.`,
  },
  more: (count: string) => `Other changes to files that are not recorded: ${count}.`,
  lost: (turns: string) =>
    `Checkpoints were lost, so some changes are not listed and cannot be undone. Turns: ${turns}.`,
  followUp: 'follow-up',
}

export const FILE_WORDS = translated(en, {
  inHome:
    '此文件夹是用户主目录，或包含 DSH_HOME。其中的内容都不会被复制，因此此目标无法撤销，且模型可以改动它的验收命令和预算。',
  leftOut: {
    deleted: (path) => `${path} 已被删除，且无法恢复。`,
    changed: (path) => `${path} 已被改动，且无法恢复。`,
    added: (path) => `${path} 是新增的，未被记录，撤销时会保留。`,
  },
  more: (count) => `另有 ${count} 处改动涉及未记录的文件。`,
  lost: (turns) => `部分检查点已丢失，有些改动未能列出，也无法撤销。涉及轮次：${turns}。`,
  followUp: '后续对话',
})

export function describeLostTurns(turns: readonly number[], language: Language): string[] {
  return turns.length > 0 ? [FILE_WORDS[language].lost(turns.join(', '))] : []
}

function describeLeftOut(files: NonNullable<Report['changes']>['leftOut'], language: Language): string[] {
  const words = FILE_WORDS[language]
  return [
    ...files.slice(0, MAX_NAMED).map(({ path, kind }) => words.leftOut[kind](oneLine(path, MAX_PATH_CHARS))),
    ...(files.length > MAX_NAMED ? [words.more(formatNumber(files.length - MAX_NAMED))] : []),
  ]
}

/** What is gone for good, which stands under the verdict. */
export function describeLosses({ changes }: Report, language: Language): string[] {
  const deleted = changes?.leftOut.filter(({ kind }) => kind === 'deleted') ?? []
  return [...describeLostTurns(changes?.lostTurns ?? [], language), ...describeLeftOut(deleted, language)]
}

/** The other changes to left-out files, which stand with the list of files. */
export function describeUnrecorded({ changes }: Report, language: Language): string[] {
  return describeLeftOut(changes?.leftOut.filter(({ kind }) => kind !== 'deleted') ?? [], language)
}

/** Its number, or those of the turns that were joined to save room. */
export const numberOfTurn = ({ number, lastNumber }: ReportedTurn): string =>
  lastNumber > number ? `${number}-${lastNumber}` : String(number)

export const kindOfTurn = ({ followUp }: ReportedTurn, language: Language): string =>
  followUp ? ` [${FILE_WORDS[language].followUp}]` : ''

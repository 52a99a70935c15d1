// An undo as plain text. The first line says all that matters, because DSH shows one line until the result is opened.
import { describeLostTurns } from '../../wire/report/file-words.ts'
import { joinSections, oneLine } from '../../wire/text.ts'
import type { UndoPreview, UndoResult } from '../../wire/undo/wire.ts'
import { describeAction, describeTarget, givesWayToAll, type UndoWords } from '../../wire/undo/words.ts'

const MAX_PATH_CHARS = 200

export function renderPreview(preview: UndoPreview, words: UndoWords): string {
  const { target, fileCount, pausesGoal, sharedWith } = preview
  const where = describeTarget(target, words)
  const goalIds = sharedWith.map((id) => oneLine(id, MAX_PATH_CHARS)).join(', ')
  return joinSections([
    [
      fileCount > 0 ? `${words.wouldRestore(fileCount, where)} ${words.howToConfirm}` : words.nothingToRestore(where),
      pausesGoal ? words.willPause : '',
      ...describeLostTurns(preview.lostTurns, words.language),
      goalIds && words.sharedWith(goalIds),
    ],
    restoredLines(preview, words),
    leftLines(preview, words),
    [words.cannotRestore],
  ])
}

export function renderResult(result: UndoResult, words: UndoWords): string {
  const { target, fileCount, pausedGoal } = result
  const canRedo = target.to !== 'redo' && fileCount > 0
  return joinSections([
    [
      `${words.restored(fileCount, describeTarget(target, words))} ${canRedo ? words.howToRedo : ''}`.trim(),
      pausedGoal ? words.paused : '',
    ],
    leftLines(result, words),
  ])
}

function restoredLines({ files, fileCount }: UndoPreview, words: UndoWords): string[] {
  const lines = files.map((file) => `[${describeAction(file, words)}] ${oneLine(file.path, MAX_PATH_CHARS)}`)
  return listed(lines, fileCount, words)
}

function leftLines({ target, left, leftCount }: UndoPreview | UndoResult, words: UndoWords): string[] {
  if (leftCount === 0) return []
  const command = target.to === 'turn' ? `/loopx-undo ${target.turn} all` : '/loopx-undo all'
  const lines = left.map(({ path, reason }) => `${oneLine(path, MAX_PATH_CHARS)} (${words.leftReasons[reason]})`)
  return [
    words.left(leftCount),
    ...listed(lines, leftCount, words),
    left.some(givesWayToAll) ? words.howToIncludeAll(command) : '',
  ]
}

function listed(lines: readonly string[], count: number, words: UndoWords): string[] {
  return [...lines, ...(count > lines.length ? [words.more(count - lines.length)] : [])].map((line) => `  ${line}`)
}

// Finds the words in which added lines differ from the removed lines above them.
import library from '@jest/diff-sequences'
import type { DiffLine } from '../../../wire/board/diff.ts'

// Its types describe the CommonJS entry, whereas the module's default export is the function itself.
const diffSequences = library as unknown as typeof library.default

/** Comparing takes the square of their number, on DSH's own thread. */
const MAX_WORDS = 1000
/** Where less than this has stayed, the lines were rewritten, and marks would be noise. */
const MIN_KEPT_SHARE = 0.4

/** Chinese has no spaces, so each of its characters is a word. An emoji or an accent stays in one piece. */
const WORD = /(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{N}\p{M}_])+|[ \t]+|.(?:\p{M}|\p{EMod}|\u200d.)*/gsu

/** Each line comes in one piece. */
export function markChangedWords(lines: readonly DiffLine[]): DiffLine[] {
  const signs = lines.map(({ before, after }) => (before && after ? ' ' : before ? '-' : '+')).join('')
  const marked = new Map<DiffLine, string[]>()
  for (const { 0: block, index } of signs.matchAll(/-+\+*/g)) {
    const firstAdded = index + block.lastIndexOf('-') + 1
    const [removed, added] = [lines.slice(index, firstAdded), lines.slice(firstAdded, index + block.length)]
    const pairs =
      removed.length === added.length
        ? removed.map((line, at) => [[line], added.slice(at, at + 1)])
        : [[removed, added]]
    for (const [from = [], to = []] of pairs)
      for (const [line, pieces] of compareWords(from, to)) marked.set(line, pieces)
  }
  return lines.map((line) => ({ ...line, pieces: marked.get(line) ?? line.pieces }))
}

interface Word {
  line: DiffLine
  text: string
  isKept: boolean
}

const wordsOf = (lines: readonly DiffLine[]): Word[] =>
  lines.flatMap((line) => (line.pieces[0]?.match(WORD) ?? []).map((text) => ({ line, text, isKept: false })))

const lengthOf = (words: readonly Word[]): number => words.reduce((sum, { text }) => sum + text.trim().length, 0)

function compareWords(removed: readonly DiffLine[], added: readonly DiffLine[]): [DiffLine, string[]][] {
  const [before, after] = [wordsOf(removed), wordsOf(added)]
  if (before.length === 0 || after.length === 0 || before.length + after.length > MAX_WORDS) return []
  diffSequences(
    before.length,
    after.length,
    (inBefore, inAfter) => before[inBefore]?.text === after[inAfter]?.text,
    (count, inBefore, inAfter) => {
      for (const word of [...before.slice(inBefore, inBefore + count), ...after.slice(inAfter, inAfter + count)])
        word.isKept = true
    },
  )
  const kept = lengthOf(before.filter(({ isKept }) => isKept))
  if (kept < MIN_KEPT_SHARE * Math.min(lengthOf(before), lengthOf(after))) return []
  return [...Map.groupBy([...before, ...after], ({ line }) => line)].map(([line, words]) => [line, piecesOf(words)])
}

function piecesOf(words: readonly Word[]): string[] {
  const pieces = ['']
  for (const [index, { text, isKept }] of words.entries()) {
    // A space between two changed words would break one mark in two.
    const isChanged =
      !isKept || (!text.trim() && words[index - 1]?.isKept === false && words[index + 1]?.isKept === false)
    if (isChanged === (pieces.length % 2 === 1)) pieces.push(text)
    else pieces[pieces.length - 1] += text
  }
  // A line that is new from end to end has its colour already.
  return pieces.length === 2 && !pieces[0] ? pieces.slice(1) : pieces
}

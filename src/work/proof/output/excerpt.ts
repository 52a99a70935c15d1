// The part of a long output that shows what failed.
import { readLine, splitLines } from './lines.ts'

const MAX_SHOWN_LINE_CHARS = 300
/** The share of the room that goes first to the end of the output, where runners sum up. */
const END = { share: 0.2, lines: 12 }
/** How far each failure's context reaches. All failures get one step before any gets the next. */
const STEPS = [
  { before: 0, after: 0 },
  { before: 1, after: 3 },
  { before: 3, after: 10 },
  { before: 6, after: 30 },
]
/** More failures than this get no line until the first ones have their context. */
const FIRST_FAILURES = 6

/** A line that reports a success or a test's start, whatever words the test's name holds. */
const HARMLESS =
  /^\s*(?:[✓✔√○↓﹣▶] |ok\b|PASS(?:ED)?\b|\[ *(?:ok|OK|PASS(?:ED)?|RUN) *\]|--- (?:PASS|SKIP)|=== [A-Z]+ |# Subtest|\[gw\d+\].* PASSED )|(?:\.\.\. ?|: | {2})(?:ok|OK|passed|PASS|ignored|skipped)$| (?:PASSED|SKIPPED|XFAIL)\b/

/** The surest signs first: a runner's own marks, then a tool's, then mere words. */
const SIGNS = [
  /^_+ .+ _+$|^E {3}|^(?:FAIL|ERROR): \S+ \(|^ {2}● (?!Console)|^ ?FAIL[ \t]|^\s*[✖✗✘×✕] |^\s*not ok\b|^\s*--- FAIL|^---- .+ ----$|panicked at|^panic: |^ {2}\d+\) \S|^FAILED |^\s*Assertion\w*(?:Error| failed)|\berror TS\d+|^\S+:\d+(?::\d+)?: (?:fatal )?error|^error(?:\[\w+\])?: |^\S+\.go:\d+:\d+: |^g?make(?:\[\d+\])?: \*\*\*/,
  /\bFAIL(?:ED|URE)?\b|^Traceback |^\s*[\w.]*(?:Error|Exception)\b[:[ ]|^\W*(?:fatal|fail|failed):|command not found|No such file|Segmentation fault|Permission denied/,
  /\b(?:ERROR|FATAL)\b|(?<!\b0 )\bfailed\b|\berror:|\b(?:expected|want)\b.*\bgot\b|\bgot\b.*\b(?:expected|want)\b/,
  /(?<!\b(?:0|no|without) )\b(?:errors?|fail(?:s|ed|ures?)?|fatal|mismatch|expected|cannot|missing|wrong|differs?)\b/i,
]

const gapMark = (count: number): string => `[… ${count} ${count === 1 ? 'line' : 'lines'} left out …]`

/** The lines picked so far, and the room that is left. Each run of lines pays for the mark before it. */
class Selection {
  readonly #lines: readonly string[]
  readonly #picked = new Set<number>()
  readonly #markChars: number
  room: number

  constructor(lines: readonly string[], maxChars: number) {
    this.#lines = lines
    this.#markChars = gapMark(lines.length).length + 1
    this.room = maxChars - this.#markChars
  }

  /** Whether it is in, now. */
  add(index: number): boolean {
    const line = this.#lines[index]
    if (line === undefined || this.#picked.has(index)) return line !== undefined
    const neighbours = Number(this.#picked.has(index - 1)) + Number(this.#picked.has(index + 1))
    const cost = line.length + 1 + (1 - neighbours) * this.#markChars
    if (cost > this.room) return false
    this.room -= cost
    this.#picked.add(index)
    return true
  }

  addAround(index: number, { before, after }: { before: number; after: number }): void {
    if (!this.add(index)) return
    // A failure's context ends where a passing test begins.
    const addContext = (at: number): boolean => !HARMLESS.test(this.#lines[at] ?? '') && this.add(at)
    for (let step = 1; step <= after && addContext(index + step); ) step += 1
    for (let step = 1; step <= before && addContext(index - step); ) step += 1
  }

  addEnd(maxLines: number, maxChars: number): void {
    const floor = this.room - maxChars
    const last = this.#lines.length - 1
    for (let index = last; index > last - maxLines; index -= 1) {
      if (this.room - (this.#lines[index]?.length ?? 0) < floor || !this.add(index)) return
    }
  }

  toString(): string {
    const shown: string[] = []
    let next = 0
    for (const index of [...this.#picked, this.#lines.length].sort((a, b) => a - b)) {
      if (index > next) shown.push(gapMark(index - next))
      shown.push(...this.#lines.slice(index, index + 1))
      next = index + 1
    }
    return shown.join('\n')
  }
}

/** The failures with their context, and the summary. A short output is returned whole, and an unknown one by its end. */
export function failuresIn(output: string, maxChars: number): string {
  if (output.length <= maxChars) return output
  const lines = splitLines(output.trimEnd())
  const failures = failureLines(lines)
  const width = Math.min(MAX_SHOWN_LINE_CHARS, Math.floor(maxChars / 3))
  const selection = new Selection(
    lines.map((line) => shorten(line, width)),
    maxChars,
  )
  if (selection.room < width || (failures.length === 0 && (lines.at(-1)?.length ?? 0) > width)) {
    return maxChars > 0 ? `…${output.slice(output.length - maxChars + 1)}`.toWellFormed() : ''
  }
  selection.addEnd(END.lines, maxChars * END.share)
  for (const some of [failures.slice(0, FIRST_FAILURES), failures]) {
    for (const step of STEPS) for (const index of some) selection.addAround(index, step)
  }
  selection.addEnd(failures.length > 0 ? END.lines : lines.length, maxChars)
  return selection.toString()
}

/** A long line keeps both its ends, and the ruler that pads a heading shrinks. */
function shorten(line: string, width: number): string {
  const text = line.replace(/([=_⎯!-])\1{11,}/g, (ruler) => ruler.slice(0, 5))
  if (text.length <= width) return text
  const half = Math.floor((width - 1) / 2)
  return `${text.slice(0, half)}…${text.slice(text.length - half)}`.toWellFormed()
}

/** The lines with the two surest signs, or else with a weaker one. A wording that is seldom seen goes before a common one. */
function failureLines(lines: readonly string[]): number[] {
  const texts = lines.map((line) => readLine(line).text)
  const found = texts.flatMap((text, index) => {
    const rank = HARMLESS.test(text) ? -1 : SIGNS.findIndex((sign) => sign.test(text))
    return rank < 0 ? [] : { index, rank, wording: text.replace(/\d+/g, '') }
  })
  const alike = Map.groupBy(found, ({ wording }) => wording)
  const isNoise = ({ rank, wording }: (typeof found)[number]): number =>
    Number(rank > 0 && (alike.get(wording)?.length ?? 0) > FIRST_FAILURES)
  found.sort((a, b) => isNoise(a) - isNoise(b) || a.rank - b.rank)
  const hasRunnersMark = found[0]?.rank === 0
  return found.filter(({ rank }) => !hasRunnersMark || rank <= 1).map(({ index }) => index)
}

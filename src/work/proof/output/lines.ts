// A check's output as lines that are safe to match.

/** No runner says anything that we read further into a line, and the cut bounds the cost of every pattern. */
const MAX_LINE_CHARS = 400
/** What pnpm, turbo, lerna and concurrently put before each line of a package. */
const PACKAGE_LABEL =
  /^(?:(?!Error |error |FAIL |not )[\w@./-]+[ :](?:test|check|ci|coverage|unit)(?:[:-][\w-]+)*:|@[\w.-]+\/[\w.-]+:|\[[\w@./:-]+\]:?)(?: |$)/

export interface Line {
  /** The package that printed it, or ''. */
  label: string
  text: string
}

export function readLine(raw: string): Line {
  const clipped = raw.slice(0, MAX_LINE_CHARS).trimEnd()
  const label = PACKAGE_LABEL.exec(clipped)?.[0] ?? ''
  return { label: label.trimEnd(), text: clipped.slice(label.length) }
}

export const splitLines = (output: string): string[] => output.split(/\r\n?|\n/)

/** The lines of each package by themselves, since packages that run at once print in turns. Blank lines in a row are one. */
export function streamsOf(output: string): string[][] {
  const lines = splitLines(output).filter((line, index, all) => line !== '' || all[index - 1] !== '')
  const byLabel = Map.groupBy(lines.map(readLine), ({ label }) => label)
  return [...byLabel.values()].map((stream) => stream.map(({ text }) => text))
}

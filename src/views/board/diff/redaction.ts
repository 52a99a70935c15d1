// Keeps secrets out of a diff. The redactor gets each side as the file has it, since a sign before each line would hide
// the forms that some secrets are known by.
import type { Line } from '../../../platform/git/file-diff.ts'
import { type Runtime, redactAll } from '../../../platform/runtime/index.ts'

/** The lines round a change that the redactor reads. Only a line far above may show that a line is part of a key. */
export const JUDGED_CONTEXT = 1000
const HIDDEN_LINE = '<REDACTED:line>'

export type Redact = (texts: string[]) => Promise<string[] | undefined>

export const redactorOf =
  (runtime: Runtime): Redact =>
  (texts) =>
    redactAll(runtime, texts)

/** `shown` is among `all`. A line that is secret on one side is so on the other too. */
export async function redactLines(
  shown: readonly Line[],
  all: readonly Line[],
  redact: Redact,
): Promise<Line[] | undefined> {
  if (shown.length === 0) return []
  const sides = (['before', 'after'] as const).map((side) => {
    const end = (shown.findLast((line) => line[side])?.[side] ?? 0) + JUDGED_CONTEXT
    return all.filter((line) => (line[side] ?? Number.POSITIVE_INFINITY) <= end).map(({ text }) => text)
  })
  const safeSides = await redact(sides.map((side) => side.join('\n')))
  if (!safeSides) return undefined
  const replacements = new Map<string, string>()
  for (const [text, safe] of sides.flatMap((side, index) => replacedLines(side, safeSides[index]?.split('\n') ?? [])))
    replacements.set(text, (replacements.get(text) ?? safe) === safe ? safe : HIDDEN_LINE)
  return shown.map((line) => ({ ...line, text: replacements.get(line.text) ?? line.text }))
}

/** Where redacting has joined lines their places say nothing, so each that has gone is hidden whole. */
function replacedLines(lines: readonly string[], safe: readonly string[]): [text: string, safe: string][] {
  const kept = Map.groupBy(safe, (line) => line)
  return lines.flatMap((text, index): [string, string][] => {
    if (!text.trim()) return []
    if (lines.length === safe.length) return text === safe[index] ? [] : [[text, safe[index] ?? HIDDEN_LINE]]
    return kept.get(text)?.pop() === undefined ? [[text, HIDDEN_LINE]] : []
  })
}

/** By their first bytes, one in each character. A name proves nothing. */
const IMAGE_TYPES = Object.entries({
  png: /^\x89PNG/,
  jpeg: /^\xff\xd8\xff/,
  gif: /^GIF8[79]a/,
  webp: /^RIFF.{4}WEBP/s,
  avif: /^.{4}ftypavif/s,
  bmp: /^BM.{4}\0{4}/s,
  'x-icon': /^\0\0[^\0]\0/,
})

/** An SVG is drawn from its redacted text. Any other image cannot be redacted, and is withheld if its metadata has a secret. */
export async function imageUrl(content: Buffer, isSvg: boolean, redact: Redact): Promise<string | undefined> {
  if (isSvg) {
    const [safe] = (await redact([content.toString()])) ?? []
    // The redactor's mark would read as a tag that is never closed.
    const xml = safe?.replaceAll('<REDACTED', '&lt;REDACTED')
    return xml ? `data:image/svg+xml;base64,${Buffer.from(xml).toString('base64')}` : undefined
  }
  const bytes = content.toString('latin1')
  const type = IMAGE_TYPES.find(([, start]) => start.test(bytes))?.[0]
  if (!type) return undefined
  const readable = bytes.match(/[ -~]{12,}/g)?.join('\n') ?? ''
  const [safe] = (await redact([readable])) ?? []
  return safe === readable ? `data:image/${type};base64,${content.toString('base64')}` : undefined
}

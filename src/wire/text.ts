// Cuts, cleans, joins and parses plain text.
import { orUndefined } from './failure.ts'

/** At most `maxChars` characters, the last of them "…" where something was cut. */
export function clip(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${text.slice(0, maxChars - 1).replace(/\p{Surrogate}$/u, '')}…`
}

/** A stranger's text as part of a line: it cannot start a line of its own, steer a terminal or reverse what follows. */
export function oneLine(text: string, maxChars: number): string {
  const plain = text.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, ' ')
  return clip(plain.replace(/ {2,}/g, ' ').trim(), maxChars)
}

/** Sections of lines as plain text, with a blank line between two. Whatever is empty is left out. */
export function joinSections(sections: readonly (string | undefined)[][]): string {
  return sections
    .map((lines) => lines.filter(Boolean).join('\n'))
    .filter(Boolean)
    .join('\n\n')
}

const TIMES = new RegExp(
  [
    String.raw`\d{4}[-/]\d\d[-/]\d\d`,
    String.raw`(?<!\d)\d{1,2}:\d\d(:\d\d([.,]\d{1,9})?)?`,
    // Seconds or milliseconds since 1970.
    String.raw`\b[12]\d{9}(\d{3})?\b`,
    String.raw`\b\d{1,9}(\.\d{1,20})? ?(ms|s|secs?|seconds)\b`,
    String.raw`(?<=(time|duration|duration_ms|elapsed)["']?[=: ] ?["']?)\d{1,9}(\.\d{1,20})?`,
  ].join('|'),
  'gi',
)

/** The text without its dates, clock times and durations, which differ between two runs that did the same. */
export function timeless(text: string): string {
  return text.replace(TIMES, '')
}

/** Undefined unless the text is a JSON object. */
export function parseObject(text: string): Record<string, unknown> | undefined {
  const value = orUndefined(() => JSON.parse(text))
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? value : undefined
}

/** How much of the person's words names a goal in a line of text. */
export const MAX_TITLE_CHARS = 120

/** The longest answer, check or budget that the page sends. */
export const MAX_TYPED_CHARS = 2000

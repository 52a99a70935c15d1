import { clip } from './clip.ts'

/** A stranger's text as part of a line: it cannot start a line of its own, steer a terminal or reverse what follows. */
export function oneLine(text: string, maxChars: number): string {
  return clip(
    text
      .replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, ' ')
      .replace(/ {2,}/g, ' ')
      .trim(),
    maxChars,
  )
}

// A project's text, made unable to mention, format or link in any of the services.
import { oneLine } from '../../wire/text.ts'

const FULL_WIDTH_OFFSET = 0xfee0
/** An underscore within a word is markup nowhere, and is common in names. */
const MARKUP = /[@<>[\]*~`|\\&#:$]|(?<![a-z\d])_|_(?![a-z\d])/gi
/** Chat apps make a link of a bare `name.com`. */
const DOT_OF_A_HOST = /(?<=[\p{L}\d])\.(?=\p{L})/gu

/** Each service escapes differently, and some not at all, so markup becomes a character that looks like it. */
export function inert(text: string, maxChars: number): string {
  return oneLine(text, maxChars)
    .replace(MARKUP, (mark) => String.fromCharCode(mark.charCodeAt(0) + FULL_WIDTH_OFFSET))
    .replace(DOT_OF_A_HOST, '\u2024')
}

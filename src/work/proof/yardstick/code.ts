// Just enough of Rust and JavaScript to tell code from comments and strings.

const COMMENT = String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$)`
const NOT_CODE = {
  rust: new RegExp(
    String.raw`${COMMENT}|\bb?r(#*)"[^]*?(?:"\1|$)|"(?:\\[^]|[^"\\])*"?|'(?:\\.[^'\n]{0,8}|[^'\\\n])'`,
    'g',
  ),
  js: new RegExp(
    String.raw`${COMMENT}|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\x60(?:\\[^]|[^\x60\\])*\x60?|\\.`,
    'g',
  ),
}

export interface Code {
  /** With blanks for comments. Places are the same as in the text. */
  spoken: string
  /** With the insides of strings blank too. */
  bare: string
}

export function codeOf(text: string, language: keyof typeof NOT_CODE): Code {
  const blank = (part: string): string => part.replace(/[^\n]/g, ' ')
  const isComment = (part: string): boolean => part.startsWith('/')
  return {
    spoken: text.replace(NOT_CODE[language], (part) => (isComment(part) ? blank(part) : part)),
    bare: text.replace(NOT_CODE[language], (part) => (isComment(part) ? blank(part) : part[0] + blank(part.slice(1)))),
  }
}

/** Where the bracket at `opening` closes, or else the end. */
export function closingOf(bare: string, opening: number): number {
  let depth = 0
  for (let at = opening; at < bare.length; at += 1) {
    const sign = bare[at] ?? ''
    if ('{[('.includes(sign)) depth += 1
    if ('}])'.includes(sign)) depth -= 1
    if (depth <= 0) return at
  }
  return bare.length
}

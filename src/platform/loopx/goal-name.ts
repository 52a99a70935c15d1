// The readable part of a goal's id. The id is shown and stored unredacted, so it must not catch a secret.
const MAX_NAME_CHARS = 32
const MAX_WORDS = 5
const PLAIN_WORD = /^([A-Z]?[a-z]{1,15}|[A-Z]{1,5})[,.]?$/
const ANNOUNCES_A_SECRET = /^(pass(word|wd|phrase|code)?|pwd?|pin|secret|token|key|credential|login|bearer)s?\W?$/i

export function goalName(objective: string, folder: string): string {
  return joined(leadingPlainWords(objective)) || joined(unaccented(folder).match(/[a-z][a-z\d]*/gi) ?? []) || 'goal'
}

function leadingPlainWords(text: string): string[] {
  const words = unaccented(text).trim().split(/\s+/)
  const end = words.findIndex((word, at) => !PLAIN_WORD.test(word) || ANNOUNCES_A_SECRET.test(words[at - 1] ?? ''))
  return words.slice(0, end === -1 ? undefined : end).map((word) => word.replace(/[,.]$/, ''))
}

const unaccented = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '')

/** Whole words only, in letters that need no quoting in any shell. */
function joined(words: string[]): string {
  return `${words.slice(0, MAX_WORDS).join('-').toLowerCase()}-`.slice(0, MAX_NAME_CHARS + 1).replace(/-?[^-]*$/, '')
}

export const LANGUAGES = ['en', 'zh'] as const
export type Language = (typeof LANGUAGES)[number]

/** Any language that we have no texts for gets English. */
export const languageOf = (locale: string): Language => (/^zh/i.test(locale) ? 'zh' : 'en')

/** A table of strings and functions in each language, as in `WORDS[language].saved(3)`. Each knows its own language. */
export type Translated<Table> = Record<Language, Table & { language: Language }>

/** tsc proves that `zh` has every key of `en`, with the same arguments. */
export function translated<Table extends object>(en: Table, zh: NoInfer<Table>): Translated<Table> {
  return { en: { ...en, language: 'en' }, zh: { ...zh, language: 'zh' } }
}

/** A cause and its cure, to spread into a Failure. */
export type Refusal = [cause: string, cure: string]

export const LANGUAGES = ['en', 'zh'] as const
export type Language = (typeof LANGUAGES)[number]

/** Any language that we have no texts for gets English. */
export const languageOf = (locale: string): Language => (/^zh/i.test(locale) ? 'zh' : 'en')

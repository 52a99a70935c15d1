const TEXT = {
  en: {
    prompt: 'Continue (automatic).',
    unknown: 'A tool call was cut off and its outcome is unknown. Check what it did before you repeat it.',
  },
  zh: { prompt: '继续(自动)', unknown: '有一次工具调用被中断，结果未知。重复执行前请先检查它是否已经生效。' },
}

export type Language = keyof typeof TEXT

/** The variables decide on Linux and in a terminal; a desktop app on Windows or macOS has only the system's locale. */
export function languageOf(env: NodeJS.ProcessEnv, systemLocale: string): Language {
  return /^zh/i.test(env.LC_ALL || env.LC_MESSAGES || env.LANG || systemLocale) ? 'zh' : 'en'
}

export function resumeText(language: Language, promptText: string | undefined, outcomeUnknown: boolean): string {
  const { prompt, unknown } = TEXT[language]
  return outcomeUnknown ? `${promptText ?? prompt}\n\n${unknown}` : (promptText ?? prompt)
}

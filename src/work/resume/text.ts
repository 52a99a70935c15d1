import { type Language, languageOf, translated } from '../../wire/language.ts'

const en = {
  prompt: 'Continue (automatic).',
  unknown: 'A tool call was cut off and its outcome is unknown. Check what it did before you repeat it.',
  unanswered:
    'Nobody is here: your last request was neither answered nor approved. Do what does not need it, and leave the rest to the person as a gate.',
}

const WORDS = translated(en, {
  prompt: '继续(自动)',
  unknown: '有一次工具调用被中断，结果未知。重复执行前请先检查它是否已经生效。',
  unanswered:
    '现在没有人在：你上一个请求没有得到答复，也没有被批准。请先做不依赖它的部分，其余的作为待决事项留给用户。',
})

/** The variables decide on Linux and in a terminal; a desktop app on Windows or macOS has only the system's locale. */
export function environmentLanguage(env: NodeJS.ProcessEnv, systemLocale: string): Language {
  return languageOf(env.LC_ALL || env.LC_MESSAGES || env.LANG || systemLocale)
}

export function resumeText(
  language: Language,
  promptText: string | undefined,
  cut: { outcomeUnknown: boolean; unanswered: boolean },
): string {
  const { prompt, unknown, unanswered } = WORDS[language]
  return [promptText ?? prompt, cut.unanswered ? unanswered : cut.outcomeUnknown && unknown]
    .filter(Boolean)
    .join('\n\n')
}

import type { Failure } from './failure.ts'
import { FAILURES_ZH } from './failures.zh.ts'
import type { Language } from './language.ts'

/** In Chinese the English line follows, since it alone has the particulars, such as which file or which Python. */
export function failureLine({ line }: Pick<Failure, 'line'>, language: Language): string {
  // A goal's record keeps the line alone.
  const code = /\[(\w+)\]$/.exec(line)?.[1] ?? ''
  const chinese = language === 'zh' ? FAILURES_ZH[code] : undefined
  return chinese ? `${chinese}原文：${line}` : line
}

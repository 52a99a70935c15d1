import { useEffect } from 'react'
import { languageOf } from '../../../wire/language.ts'
import type { Call } from '../channel.ts'

/** Commands and alerts are worded by the host. Of several pages, the one in use has the last word. */
export function useTellLanguage(call: Call, locale: string): void {
  useEffect(() => {
    const tell = (): void => void call('language', { language: languageOf(locale) }).catch(() => undefined)
    tell()
    window.addEventListener('focus', tell)
    return () => window.removeEventListener('focus', tell)
  }, [call, locale])
}

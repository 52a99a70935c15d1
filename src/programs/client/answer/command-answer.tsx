// DSH shows a command's answer only in the chat, which is not drawn before the first turn or behind another tab.
import { type ReactNode, useEffect, useState } from 'react'
import type { CommandResult, Page, ViewProps } from '../page.ts'

const OUR_COMMAND = /^(loopx-.+|remember)$/
const isChatShown = (): boolean => document.querySelector('[data-chat-flow]') !== null

export function CommandAnswer({ sessionId, t, page }: ViewProps<'region' | 'dismiss'> & { page: Page }): ReactNode {
  const [answer, setAnswer] = useState<CommandResult & { name: string }>()

  useEffect(() => {
    const stop = page.on('command/executed', (id, name, result) => {
      if (id === sessionId) setAnswer(OUR_COMMAND.test(name) && !isChatShown() ? { ...result, name } : undefined)
    })
    return () => void stop()
  }, [page, sessionId])

  useEffect(() => {
    if (!answer) return
    const yieldToChat = new MutationObserver(() => isChatShown() && setAnswer(undefined))
    yieldToChat.observe(document.body, { childList: true, subtree: true })
    return () => yieldToChat.disconnect()
  }, [answer])

  if (!answer) return null
  return (
    <section className="loopx-answer" aria-label={t('region')}>
      <p role={answer.kind === 'error' ? 'alert' : 'status'}>
        <b>/{answer.name}</b>
        {answer.text}
      </p>
      <button type="button" onClick={() => setAnswer(undefined)}>
        {t('dismiss')}
      </button>
    </section>
  )
}

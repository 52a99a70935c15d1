// DSH shows a command's answer only in the chat, which is not drawn before the first turn or behind another tab.
import { type ReactNode, useEffect, useState } from 'react'
import { translated } from '../../wire/language.ts'
import { addView, type CommandResult, type Page, type ViewProps } from './page.ts'

const WORDS = translated(
  { region: "The command's answer", dismiss: 'Dismiss' },
  { region: '命令的回复', dismiss: '关闭' },
)

const css = `
.loopx-answer {
  box-sizing: border-box; display: flex; flex: none; align-items: start; gap: 8px;
  width: calc(100% - 2 * var(--dsh-composer-side-clearance, 16px) - 4 * var(--dsh-composer-dock-inset, 8px));
  max-width: calc(var(--dsh-composer-card-max-width, 780px) - 4 * var(--dsh-composer-dock-inset, 8px));
  margin: 0 auto; padding: 3px 5px 3px 15px;
  border: 1px solid var(--dsw-alias-border-l1); border-radius: 12px; background: var(--dsw-specific-tip);
  color: var(--dsw-alias-label-primary); font-size: 13px; line-height: 20px;
}
.loopx-answer p {
  flex: 1; min-width: 0; max-height: 30vh; margin: 4px 0; overflow-y: auto; overflow-wrap: anywhere; white-space: pre-wrap;
}
.loopx-answer p[role=alert] { color: var(--dsw-alias-state-error-primary); }
.loopx-answer b { display: block; color: var(--dsw-alias-label-tertiary); font-weight: 400; }
.loopx-answer button {
  flex: none; height: 28px; padding: 0 10px; border: none; border-radius: 999px; corner-shape: round;
  background: none; color: var(--dsw-alias-label-tertiary); font: inherit; cursor: pointer;
}
.loopx-answer button:hover { background: var(--dsw-alias-interactive-bg-hover); }
.loopx-answer :focus-visible { outline: 2px solid var(--dsw-alias-state-business-primary); outline-offset: -1px; }
`

export function addCommandAnswer(page: Page): void {
  addView(page, {
    id: 'loopx-answer',
    slot: 'conversation.input.dock',
    // Below the GoalBar and DSH's queue, next to where the command was typed.
    order: 25,
    words: WORDS,
    css,
    component: (props) => <CommandAnswer {...props} page={page} />,
  })
}

const OUR_COMMAND = /^(loopx-.+|remember)$/
const isChatShown = (): boolean => document.querySelector('[data-chat-flow]') !== null

function CommandAnswer({ sessionId, t, page }: ViewProps<typeof WORDS.en> & { page: Page }): ReactNode {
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
    <section className="loopx-answer" aria-label={t.region}>
      <p role={answer.kind === 'error' ? 'alert' : 'status'}>
        <b>/{answer.name}</b>
        {answer.text}
      </p>
      <button type="button" onClick={() => setAnswer(undefined)}>
        {t.dismiss}
      </button>
    </section>
  )
}

// Discarding archives the conversation, and its views go with it. So the way back is shown over the whole page.
import { type ReactNode, useEffect } from 'react'
import { useBoardAction } from '../board-channel.tsx'
import { useKept } from '../kept-state.ts'
import type { Page } from '../page.ts'
import { Confirmed, Copyable, Dialog, type PartProps } from './parts.tsx'
import type { BoardWords } from './words.ts'

const useAnswer = (): ReturnType<typeof useKept<string>> => useKept('answer to a discard', '')

export function Discard({ report, control, t }: PartProps): ReactNode {
  const { isBusy, problem, run } = useBoardAction(control)
  const [, tell] = useAnswer()
  const onlyIfQueued = report.phase === 'queued'

  async function discard(): Promise<void> {
    const answer = await run('discard', { onlyIfQueued })
    if (answer) tell(() => answer)
  }

  return (
    <>
      <Confirmed words={onlyIfQueued ? t.removing : t.discarding} isBusy={isBusy} press={discard} />
      {problem}
    </>
  )
}

/** For the button and for /loopx-discard alike. */
export function DiscardAnswer({ page, t }: { page: Page; t: BoardWords }): ReactNode {
  const [answer, tell] = useAnswer()
  useEffect(() => {
    const stop = page.on('command/executed', (_sessionId, name, { kind, text = '' }) => {
      if (name === 'loopx-discard' && kind === 'success') tell(() => text)
    })
    return () => void stop()
  })
  if (!answer) return null
  const [said, command] = answer.split(/(?=git branch )/)
  return (
    <Dialog title={t.discardedTitle} closed={() => tell(() => '')} t={t}>
      {() => (
        <div className="loopx-subpage">
          <div className="loopx-tab loopx-goal-form">
            <p className="loopx-lines">{said}</p>
            {command && <Copyable label={t.wayBack} text={command} t={t} />}
          </div>
        </div>
      )}
    </Dialog>
  )
}

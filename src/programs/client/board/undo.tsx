import { type ReactNode, useRef, useState } from 'react'
import { formatDate } from '../../../wire/format.ts'
import { signedLines } from '../../../wire/report/account-lines.ts'
import { describeLostTurns, kindOfTurn } from '../../../wire/report/file-words.ts'
import type { UndoPreview, UndoResult, UndoTarget } from '../../../wire/undo/wire.ts'
import { describeAction, describeTarget, givesWayToAll, UNDO_WORDS, type UndoWords } from '../../../wire/undo/words.ts'
import { useBoardAction } from '../board-channel.tsx'
import { Button } from '../goalbar/parts.tsx'
import { type PartProps, Section } from './parts.tsx'

/** Nothing is restored before the person has seen what would be. */
export function Undo({ report, control, words, t }: PartProps): ReactNode {
  const undoWords = UNDO_WORDS[t.language]
  const { isBusy, problem, run } = useBoardAction(control)
  const [choice, setChoice] = useState('start')
  const [shown, setShown] = useState<UndoPreview | UndoResult>()
  /** The target to preview, while a preview is on its way. */
  const wanted = useRef<UndoTarget>()
  const turns = report.changes?.turns ?? []
  if (turns.length === 0) return null
  const token = shown && 'token' in shown ? shown.token : undefined
  const cutTarget = shown?.target.to !== 'redo' && shown?.left.some(givesWayToAll) && shown.target

  async function preview(target: UndoTarget): Promise<void> {
    const isUnderWay = wanted.current !== undefined
    wanted.current = target
    if (isUnderWay) return
    const reply = await run('previewUndo', { target })
    const latest = wanted.current
    wanted.current = undefined
    return latest === target ? setShown(reply) : preview(latest)
  }

  /** What is shown, and so what Restore would do, is never of another target than the chosen one. */
  function choose(chosen: string): void {
    setChoice(chosen)
    setShown(undefined)
    if (wanted.current || (shown && !('pausedGoal' in shown))) void preview(targetOf(chosen))
  }

  const button = (label: string, press: () => unknown): ReactNode => (
    <Button label={label} isOff={isBusy} press={press} />
  )

  return (
    <Section title={t.undo}>
      <div className="loopx-form">
        <select aria-label={t.undoTarget} value={choice} onChange={({ target }) => choose(target.value)}>
          <option value="start">{undoWords.toStart}</option>
          {turns.map((turn) => (
            <option key={turn.number} value={turn.number}>
              {`${undoWords.toTurn(turn.number)} (${formatDate(turn.time, words.language)}, ${signedLines(turn)})${kindOfTurn(turn, words.language)}`}
            </option>
          ))}
          {report.timeline.some(({ code }) => code === 'undone') && <option value="redo">{undoWords.toRedo}</option>}
        </select>
        {button(t.previewUndo, () => preview(targetOf(choice)))}
        {problem}
      </div>
      <div role="status">{shown && <UndoFiles shown={shown} words={undoWords} />}</div>
      {(token || cutTarget) && (
        <div className="loopx-form">
          {token && button(t.confirmUndo, async () => setShown(await run('undo', { token })))}
          {cutTarget && button(t.includeAll, () => preview({ ...cutTarget, all: true }))}
          {button(t.dismiss, () => setShown(undefined))}
        </div>
      )}
    </Section>
  )
}

function targetOf(choice: string): UndoTarget {
  return choice === 'start' || choice === 'redo' ? { to: choice } : { to: 'turn', turn: Number(choice) }
}

function UndoFiles({ shown, words }: { shown: UndoPreview | UndoResult; words: UndoWords }): ReactNode {
  const { files, fileCount, left, leftCount } = shown
  const list = (items: [path: string, note: string][], count: number): ReactNode => (
    <ul className="loopx-box">
      {items.map(([path, note]) => (
        <li key={path}>
          <code>{path}</code>
          <small>{note}</small>
        </li>
      ))}
      {count > items.length && <li>{words.more(count - items.length)}</li>}
    </ul>
  )
  const [headline, ...notes] = sentencesOn(shown, words)
  return (
    <>
      <p>{headline}</p>
      {list(
        files.map((file) => [file.path, describeAction(file, words)]),
        fileCount,
      )}
      {leftCount > 0 && <p>{words.left(leftCount)}</p>}
      {list(
        left.map(({ path, reason }) => [path, words.leftReasons[reason]]),
        leftCount,
      )}
      <small>{notes.filter(Boolean).join(' ')}</small>
    </>
  )
}

function sentencesOn(shown: UndoPreview | UndoResult, words: UndoWords): (string | false)[] {
  const where = describeTarget(shown.target, words)
  if ('pausedGoal' in shown) return [words.restored(shown.fileCount, where), shown.pausedGoal && words.paused]
  if (!shown.token) return [words.nothingToRestore(where), words.cannotRestore]
  return [
    words.wouldRestore(shown.fileCount, where),
    shown.pausesGoal && words.willPause,
    ...describeLostTurns(shown.lostTurns, words.language),
    shown.sharedWith.length > 0 && words.sharedWith(shown.sharedWith.join(', ')),
    words.cannotRestore,
  ]
}

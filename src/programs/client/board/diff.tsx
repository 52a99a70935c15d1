// One file's changes: its lines with the changed words marked, or its pictures.
import { Fragment, type ReactNode, useState } from 'react'
import type { Comparison, DiffLine, Extent } from '../../../wire/board/diff.ts'
import { formatBytes } from '../../../wire/format.ts'
import { useFetched } from '../board-channel.tsx'
import type { PartProps } from './parts.tsx'
import type { BoardWords } from './words.ts'

/** A longer diff is folded after this many lines, and each click shows several times more. */
export const LINES_AT_FIRST = 400
const GROWTH = 5

export function Diff({ path, report, control, t }: PartProps & { path: string }): ReactNode {
  const [extent, setExtent] = useState<Extent>({ maxLines: LINES_AT_FIRST, whole: false })
  // A later turn may have changed it again.
  const {
    value: comparisons,
    isBusy,
    problem,
  } = useFetched(control, 'diff', { path, ...extent }, report.changes?.turns.length)
  if (comparisons === undefined) return problem || <small role="status">{t.loading}</small>
  if (comparisons === null) return <small>{t.diffHidden}</small>
  if (comparisons.length === 0) return <small>{t.diffEmpty}</small>
  const lines = comparisons.flatMap((each) => each.lines)
  const linesLeft = comparisons.reduce((sum, each) => sum + each.linesLeft, 0)
  const mayShowMore = lines.some(({ before, after, cut }) => (before && after) || cut) || comparisons.every(isBlank)
  const button = (label: string, change: Partial<Extent>): ReactNode => (
    <button
      type="button"
      className="loopx-button"
      aria-disabled={isBusy}
      onClick={() => isBusy || setExtent({ ...extent, ...change })}
    >
      {label}
    </button>
  )
  return (
    <figure className="loopx-diff" aria-label={t.diffOf(path)} aria-busy={isBusy}>
      {comparisons.map((comparison, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: they never move
        <Fragment key={index}>
          {index > 0 && <small>{t.changedBetween}</small>}
          {comparison.sides && <Sides sides={comparison.sides} t={t} />}
          {comparison.lines.length > 0 && <Lines lines={comparison.lines} t={t} />}
          {isBlank(comparison) && <small>{t.diffEmpty}</small>}
        </Fragment>
      ))}
      <div className="loopx-form">
        {linesLeft > 0 && button(t.moreLines(linesLeft), { maxLines: extent.maxLines * GROWTH })}
        {(extent.whole || mayShowMore) && button(extent.whole ? t.changesOnly : t.wholeFile, { whole: !extent.whole })}
        {problem}
      </div>
    </figure>
  )
}

const isBlank = ({ sides, lines }: Comparison): boolean => !sides && lines.length === 0

function Sides({ sides, t }: { sides: NonNullable<Comparison['sides']>; t: BoardWords }): ReactNode {
  return (
    <div className="loopx-sides">
      {(['before', 'after'] as const).map((name) => {
        const side = sides[name]
        return side && <Side key={name} name={name} {...side} t={t} />
      })}
    </div>
  )
}

/** In an `img`, an SVG runs no script and loads nothing. */
function Side({
  name,
  bytes,
  image,
  t,
}: {
  name: 'before' | 'after'
  bytes: number
  image?: string | undefined
  t: BoardWords
}): ReactNode {
  const [size, setSize] = useState<string>()
  return (
    <div data-side={name}>
      <small>{[t.sides[name], size, formatBytes(bytes, t.language)].filter(Boolean).join(' · ')}</small>
      {image && (
        <img
          src={image}
          alt={t.sides[name]}
          onLoad={({ currentTarget }) => setSize(`${currentTarget.naturalWidth} × ${currentTarget.naturalHeight}`)}
        />
      )}
    </div>
  )
}

function Lines({ lines, t }: { lines: DiffLine[]; t: BoardWords }): ReactNode {
  let last = { before: 0, after: 0 }
  const rows = lines.map((line) => {
    const { before, after } = line
    const skipped = before && after ? before - last.before - 1 : 0
    last = { before: before ?? last.before, after: after ?? last.after }
    return (
      <Fragment key={`${before} ${after}`}>
        {skipped > 0 && (
          <tr>
            <td colSpan={4}>{t.unchangedLines(skipped)}</td>
          </tr>
        )}
        <Row line={line} t={t} />
      </Fragment>
    )
  })
  return (
    <table>
      <tbody>{rows}</tbody>
    </table>
  )
}

function Row({ line: { before, after, pieces, cut, lacksNewline }, t }: { line: DiffLine; t: BoardWords }): ReactNode {
  const sign = before && after ? '' : before ? '-' : '+'
  const Changed = before ? 'del' : 'ins'
  return (
    <tr data-sign={sign}>
      <td>{before}</td>
      <td>{after}</td>
      <td>{sign}</td>
      <td>
        {pieces.map((piece, index) =>
          // A line's ending is shown only where it is what changed.
          // biome-ignore lint/suspicious/noArrayIndexKey: they never move
          index % 2 ? <Changed key={index}>{visible(piece)}</Changed> : visible(piece.replace(/\r$/, '')),
        )}
        {cut && <small>{t.moreCharacters(cut)}</small>}
        {lacksNewline && sign && <small>{t.noNewline}</small>}
      </td>
    </tr>
  )
}

/** What has no shape, or would reorder what follows it, by its number. */
export function visible(text: string): string {
  return text.replace(/(?!\t)[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\u200b\ufeff]/gu, (character) =>
    character === '\r' ? '‹CR›' : `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}›`,
  )
}

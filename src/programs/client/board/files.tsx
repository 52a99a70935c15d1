// The list of the files that a goal changed, each a click from its diff.
import { type ReactNode, useState } from 'react'
import type { FileTraits } from '../../../wire/board/diff.ts'
import { formatNumber } from '../../../wire/format.ts'
import { signedLines, totalLines } from '../../../wire/report/account-lines.ts'
import { describeUnrecorded } from '../../../wire/report/file-words.ts'
import type { ReportedFile } from '../../../wire/report/files.ts'
import { useFetched } from '../board-channel.tsx'
import { Diff, LINES_AT_FIRST, visible } from './diff.tsx'
import { Disclosure, type PartProps, Section } from './parts.tsx'

const FILES_AT_A_TIME = 50

type ListedFile = ReportedFile & FileTraits

export function ChangedFiles(props: PartProps & { id: string }): ReactNode {
  const { id, report, control, words, t } = props
  const { changes, commits } = report
  const [shown, setShown] = useState(FILES_AT_A_TIME)
  const [areOpen, setOpen] = useState(false)
  const hasFiles = Boolean(changes?.files.length)
  const { value: traits } = useFetched(control, 'fileTraits', hasFiles && {}, changes?.turns.length)
  const files = withTraits(changes?.files ?? [], traits ?? [])
  return (
    <Section id={id} title={hasFiles ? words.files(files.length, signedLines(totalLines(files))) : t.files}>
      {!hasFiles && <p>{changes ? words.noFiles : words.noCheckpoints}</p>}
      {files.length > 1 && (
        <div className="loopx-form">
          <button type="button" className="loopx-button" onClick={() => setOpen(!areOpen)}>
            {areOpen ? t.collapseAll : t.expandAll}
          </button>
        </div>
      )}
      <ul className="loopx-box loopx-files">
        {files.slice(0, shown).map((file) => (
          <li key={file.path}>
            <Disclosure
              key={String(areOpen)}
              startsOpen={areOpen && !isLarge(file)}
              summary={<FileSummary {...props} file={file} />}
            >
              {hasOutgrown(file) ? <small>{t.outgrown}</small> : <Diff {...props} path={file.path} />}
            </Disclosure>
          </li>
        ))}
      </ul>
      {files.length > shown && (
        <button type="button" className="loopx-button" onClick={() => setShown(shown + FILES_AT_A_TIME)}>
          {t.moreFiles(files.length - shown)}
        </button>
      )}
      {describeUnrecorded(report, t.language).map((line) => (
        <p key={line}>{visible(line)}</p>
      ))}
      {commits.length > 0 && <p>{words.commits(commits.length)}</p>}
      {commits.map(({ hash, subject }) => (
        <small key={hash}>
          <code>{hash}</code> {subject}
        </small>
      ))}
    </Section>
  )
}

/** By path, so that a folder's files stay together. */
function withTraits(files: readonly ReportedFile[], traits: readonly FileTraits[]): ListedFile[] {
  const byPath = new Map(traits.map((each) => [each.path, each]))
  return files
    .map((file): ListedFile => ({ ...byPath.get(file.path), ...file }))
    .sort((a, b) => a.path.localeCompare(b.path, 'en', { numeric: true }))
}

const isLarge = ({ lines }: ListedFile): boolean => lines !== undefined && lines.added + lines.removed > LINES_AT_FIRST

/** The checkpoints no longer hold it, so its diff would read as a deletion. */
const hasOutgrown = ({ kind, was, is }: ListedFile): boolean => kind === 'changed' && was !== undefined && !is

function FileSummary({ file, report, words, t }: PartProps & { file: ListedFile }): ReactNode {
  const { path, renamedFrom, role, kind, lines, was, is } = file
  const type = is ?? was
  const facts = [
    renamedFrom ? t.renamed : words.fileKinds[kind],
    was && is && was !== is ? `${t.fileTypes[was]} → ${t.fileTypes[is]}` : type && type !== 'file' && t.fileTypes[type],
    !lines && !hasOutgrown(file) && words.binary,
    isLarge(file) && t.large,
  ]
  const isInFinding = report.findings.some(
    ({ files = [] }) => files.includes(path) || files.includes(renamedFrom ?? ''),
  )
  return (
    <span className="loopx-file">
      <code>{visible(renamedFrom ? `${renamedFrom} → ${path}` : path)}</code>
      {role && <mark>{t.fileRoles[role]}</mark>}
      {isInFinding && <mark data-finding>{t.inFinding}</mark>}
      <small>
        {facts.filter(Boolean).join(' · ')}
        {lines && lines.added + lines.removed > 0 && (
          <>
            {' '}
            <span data-sign="+">+{formatNumber(lines.added)}</span>{' '}
            <span data-sign="-">-{formatNumber(lines.removed)}</span>
          </>
        )}
      </small>
    </span>
  )
}

import { type ReactNode, useEffect, useState } from 'react'
import { signedLines, totalLines } from '../../../wire/report/account-lines.ts'
import type { ReportedFile } from '../../../wire/report/report.ts'
import { useBoardAction } from '../board-channel.tsx'
import { Disclosure, type PartProps, Section, Verbatim } from './parts.tsx'

const FILES_AT_A_TIME = 50

export function ChangedFiles(props: PartProps & { id: string }): ReactNode {
  const { id, report, words, t } = props
  const { changes, commits } = report
  const [shown, setShown] = useState(FILES_AT_A_TIME)
  const files = changes?.files ?? []
  return (
    <Section id={id} title={files.length > 0 ? words.files(files.length, signedLines(totalLines(files))) : t.files}>
      {files.length === 0 && <p>{changes ? words.noFiles : words.noCheckpoints}</p>}
      <ul className="loopx-box">
        {files.slice(0, shown).map((file) => (
          <FileItem key={file.path} {...props} file={file} />
        ))}
      </ul>
      {files.length > shown && (
        <button type="button" className="loopx-button" onClick={() => setShown(shown + FILES_AT_A_TIME)}>
          {t.moreFiles(files.length - shown)}
        </button>
      )}
      {commits.length > 0 && <p>{words.commits(commits.length)}</p>}
      {commits.map(({ hash, subject }) => (
        <small key={hash}>
          <code>{hash}</code> {subject}
        </small>
      ))}
    </Section>
  )
}

function FileItem(props: PartProps & { file: ReportedFile }): ReactNode {
  const { file, words } = props
  const facts = [words.fileKinds[file.kind], file.lines ? signedLines(file.lines) : words.binary].filter(Boolean)
  return (
    <li>
      <Disclosure
        summary={
          <>
            <code>{file.path}</code> <small>{facts.join(' · ')}</small>
          </>
        }
      >
        <Diff {...props} path={file.path} />
      </Disclosure>
    </li>
  )
}

export function Diff(props: PartProps & { path: string }): ReactNode {
  // A later turn may have changed it again.
  return <FetchedDiff key={props.report.changes?.turns.length} {...props} />
}

function FetchedDiff({ path, control, t }: PartProps & { path: string }): ReactNode {
  const { problem, run } = useBoardAction(control)
  const [diff, setDiff] = useState<string | null>()
  // biome-ignore lint/correctness/useExhaustiveDependencies: it is asked for once for each time that it is opened
  useEffect(() => void run('diff', { path }).then(setDiff), [])
  if (diff === undefined) return problem || <small role="status">{t.loading}</small>
  if (!diff) return <small>{diff === null ? t.diffHidden : t.diffEmpty}</small>
  return (
    <Verbatim label={t.diffOf(path)}>
      {diff
        .trimEnd()
        .split('\n')
        .map((line, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the lines never move
          <span key={index} data-sign={line[0]}>
            {`${line}\n`}
          </span>
        ))}
    </Verbatim>
  )
}

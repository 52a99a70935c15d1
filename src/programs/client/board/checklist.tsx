// The person's own words, as they typed them, and what the reviewer made of each thing that they asked for.
import type { ReactNode } from 'react'
import { formatDate } from '../../../wire/format.ts'
import type { Tone } from '../../../wire/reasons/table.ts'
import { FINDING_WORDS } from '../../../wire/report/finding-words.ts'
import type { Asked } from '../../../wire/report/verdict.ts'
import { Diff } from './diff.tsx'
import { Disclosure, type PartProps, Section } from './parts.tsx'

const TONES: Record<Asked['status'], Tone> = {
  met: 'done',
  missing: 'needs',
  stubbed: 'needs',
  fitted: 'needs',
  unseen: 'held',
}

export function Checklist(props: PartProps): ReactNode {
  const { report, t } = props
  const { words: said, checklist } = report
  if (said.length === 0 && checklist.length === 0) return null
  return (
    <Section title={t.yourWords}>
      {said.map(({ time, text }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the list only grows
        <blockquote key={index} className="loopx-said">
          {index > 0 && <small>{t.addedOn(formatDate(time, t.language))}</small>}
          <p>{text}</p>
        </blockquote>
      ))}
      {checklist.length > 0 && <small>{t.byReviewer}</small>}
      <ul className="loopx-box">
        {checklist.map((asked) => (
          <ChecklistItem key={JSON.stringify(asked)} {...props} asked={asked} />
        ))}
      </ul>
    </Section>
  )
}

function ChecklistItem({ asked, ...props }: PartProps & { asked: Asked }): ReactNode {
  const { quote, status, file, why } = asked
  const { t } = props
  const words = FINDING_WORDS[t.language]
  return (
    <li className="loopx-finding">
      <span className="loopx-dot" data-tone={TONES[status]} />
      <div>
        {words.quoted(quote)}
        <small>{[words.statuses[status], why].filter(Boolean).join(' · ')}</small>
        {file && (
          <Disclosure summary={t.diffOf(file)}>
            <Diff {...props} path={file} />
          </Disclosure>
        )}
      </div>
    </li>
  )
}

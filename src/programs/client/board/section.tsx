// What the parts of the Goal tab share.
import type { ReactNode } from 'react'
import type { Report } from '../../../wire/report/report.ts'
import type { Words } from '../../../wire/report/words.ts'
import type { GoalControl } from '../board-channel/use-action.tsx'
import type { T } from './text.en.ts'

export interface PartProps {
  report: Report
  control: GoalControl
  words: Words
  t: T
}

export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  )
}

export function Verbatim({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <figure className="loopx-verbatim" aria-label={label} tabIndex={0}>
      <pre>{children}</pre>
    </figure>
  )
}

import type { Cause, CauseTexts } from '../../../wire/reasons/causes.ts'
import type { Reason, ReasonTexts } from '../../../wire/reasons/table.ts'

type Flat<Key extends string> = Record<Key | `${Key}.hint`, string>

/** DSH's translations are flat: a label goes under its code, and its hint under `<code>.hint`. */
export function flattenReasons(reasons: ReasonTexts, causes: CauseTexts): Flat<Reason | `cause.${Cause}`> {
  const named = [
    ...Object.entries(reasons),
    ...Object.entries(causes).map(([cause, text]) => [`cause.${cause}`, text] as const),
  ]
  const entries = named.flatMap(([code, { label, hint }]) => [
    [code, label],
    [`${code}.hint`, hint],
  ])
  return Object.fromEntries(entries)
}

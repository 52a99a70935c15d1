// What the GoalBar and the list of goals both show.

import type { ReactNode } from 'react'
import { formatMoney, formatTokens, shownCurrency } from '../../../wire/format.ts'
import type { AccountView, Action } from '../../../wire/goalbar/wire.ts'
import type { TodoCounts } from '../../../wire/report/report.ts'
import { WORDS } from '../../../wire/report/words.ts'
import { timeOf } from './describe.ts'
import type { BarWords } from './words.ts'

const PATHS = {
  start: 'M4 2.5v9L11.5 7z',
  pause: 'M4.5 2.5v9M9.5 2.5v9',
  chevron: 'M3 9l4-4 4 4',
  goals: 'M7 1a6 6 0 100 12A6 6 0 007 1zM7 4.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5z',
  close: 'M3.5 3.5l7 7M10.5 3.5l-7 7',
}

export function Icon({ name }: { name: keyof typeof PATHS }): ReactNode {
  return (
    <svg viewBox="0 0 14 14" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  )
}

/** One element for both actions, and never `disabled`, so that the keyboard's focus stays on it. */
export function ActionButton(props: { action: Action; disabled: boolean; press(): void; t: BarWords }): ReactNode {
  const { action, disabled, press, t } = props
  return (
    <button
      type="button"
      className="loopx-button loopx-action"
      aria-disabled={disabled}
      onClick={disabled ? undefined : press}
    >
      <Icon name={action} />
      <span>{t[action]}</span>
    </button>
  )
}

/** Never `disabled` either. */
export function Button({
  label,
  isOff = false,
  press,
}: {
  label: string
  isOff?: boolean
  press(): unknown
}): ReactNode {
  return (
    <button type="button" className="loopx-button" aria-disabled={isOff} onClick={isOff ? undefined : press}>
      {label}
    </button>
  )
}

export function Progress({ todos: { done, total, dropped }, t }: { todos: TodoCounts; t: BarWords }): ReactNode {
  const text = dropped ? t.withDropped(t.progress(done, total), dropped) : t.progress(done, total)
  return (
    <span
      className="loopx-progress"
      role="progressbar"
      title={text}
      aria-label={t.todos}
      aria-valuemin={0}
      aria-valuemax={total}
      aria-valuenow={done}
      aria-valuetext={text}
    >
      <span className="loopx-track">
        <span style={{ width: `${total > 0 ? (100 * done) / total : 0}%` }} />
      </span>
      {dropped ? t.withDropped(`${done}/${total}`, dropped) : `${done}/${total}`}
    </span>
  )
}

/** What the goal has spent, each amount against its limit where it has one. */
export function Spend({ account: { spend, budget }, t }: { account: AccountView; t: BarWords }): ReactNode {
  const words = WORDS[t.language]
  const against = (spent: number, limit: number | undefined, format: (amount: number) => string): string =>
    limit === undefined ? format(spent) : `${format(spent)} / ${format(limit)}`
  const currency = shownCurrency(spend, budget, t.language)
  const tokens = (spent: number, limit: number | undefined): string =>
    against(spent, limit, (count) => formatTokens(count, t.language))
  // Under the default, each half of it shows once a request counts against that half, and the money until then.
  const { unpricedTokens = 0, priced } = spend
  const isAllUnpriced = unpricedTokens > 0 && !priced
  const money = currency && !isAllUnpriced ? (priced ?? spend[currency]) : undefined
  const parts = [
    words.tokens(tokens(spend.tokens, isAllUnpriced ? budget.unpricedTokens : budget.tokens)),
    currency && money !== undefined && against(money, budget[currency], (amount) => formatMoney(amount, currency)),
    unpricedTokens > 0 && !isAllUnpriced && t.unpriced(tokens(unpricedTokens, budget.unpricedTokens)),
    budget.isDefault && t.defaultBudget,
    budget.deadline !== undefined && words.until(timeOf(budget.deadline, t)),
    spend.unreported > 0 && t.unreported(spend.unreported),
  ]
  return <span className="loopx-spend">{parts.filter(Boolean).join(' · ')}</span>
}

import type { ReactNode } from 'react'
import { formatMoney, formatTokens, shownCurrency } from '../../../wire/format.ts'
import type { AccountView } from '../../../wire/goalbar/wire.ts'
import { languageOf } from '../../../wire/language.ts'
import { type T, timeOf } from './describe.ts'

/** What the goal has spent, each amount against its limit where it has one. */
export function Spend({ account: { spend, budget }, t }: { account: AccountView; t: T }): ReactNode {
  const locale = t('locale')
  const against = (spent: number, limit: number | undefined, format: (amount: number) => string): string =>
    limit === undefined ? format(spent) : `${format(spent)} / ${format(limit)}`
  const currency = shownCurrency(spend, budget, languageOf(locale))
  const money = currency && spend[currency]
  const parts = [
    t('tokens', { n: against(spend.tokens, budget.tokens, (count) => formatTokens(count, languageOf(locale))) }),
    currency && money !== undefined && against(money, budget[currency], (amount) => formatMoney(amount, currency)),
    budget.deadline !== undefined && t('until', { time: timeOf(budget.deadline, locale) }),
    spend.unreported > 0 && t('unreported', { n: spend.unreported }),
  ]
  return <span className="loopx-spend">{parts.filter(Boolean).join(' · ')}</span>
}

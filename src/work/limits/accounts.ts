import { goalStanding, goalStart, inGoalTurn, isGoalUnderWay } from '../../turns/goal-span.ts'
import type { Subject } from '../../turns/proposals.ts'
import type { AccountView } from '../../wire/goalbar/wire.ts'
import { CheckResult, type Account as RecordedAccount } from '../../wire/report/goal-record.ts'
import { deadlineOf, type Limits } from './limits.ts'
import type { Meter } from './meter.ts'
import type { Currency, Prices } from './prices.ts'
import { addUp, budgetObjection, type Spend } from './spend.ts'
import { type Terms, type TermsStore, termsFor } from './store.ts'

/** One goal's terms, and what it has spent. */
export interface Account {
  terms: Terms
  limits: Limits
  startedAt: number
  spend: Spend
}

export class Accounts {
  readonly store: TermsStore
  readonly prices: Prices
  readonly #meter: Pick<Meter, 'requestsOf'>
  readonly #settings: { budget: Limits }

  constructor(store: TermsStore, meter: Pick<Meter, 'requestsOf'>, settings: { budget: Limits; prices: Prices }) {
    this.store = store
    this.prices = settings.prices
    this.#meter = meter
    this.#settings = settings
  }

  /** Of the present or last goal. What the person says after its end is no part of it. */
  of(subject: Subject): Account | undefined {
    const start = goalStart(subject)
    if (!start) return undefined
    const terms = asItEnded(termsFor(this.store.read(subject.id), start.seq))
    const end = finalVerdict(terms)?.time ?? Number.POSITIVE_INFINITY
    const requests = this.#meter.requestsOf(subject).filter(({ time }) => time >= start.time && time <= end)
    return { terms, limits: this.limitsIn(terms), startedAt: start.time, spend: addUp(requests, this.prices) }
  }

  limitsIn({ budget }: Terms): Limits {
    return budget?.limits ?? this.#settings.budget
  }

  /** The terms that a command shows or changes, and whether they are waiting for the next goal. */
  settable(subject: Subject): { terms: Terms; forNextGoal: boolean } {
    const forNextGoal = !isGoalUnderWay(subject) && !inGoalTurn(subject) && !isPaused(subject)
    return {
      terms: termsFor(this.store.read(subject.id), forNextGoal ? undefined : goalStart(subject)?.seq),
      forNextGoal,
    }
  }

  objection(subject: Subject): ReturnType<typeof budgetObjection> {
    const account = this.of(subject)
    return account && budgetObjection(account.spend, account.limits, account.startedAt, Date.now())
  }
}

/** A failed check does not end a goal. */
const finalVerdict = ({ verdict }: Terms): Terms['verdict'] => (verdict?.outcome === 'failed' ? undefined : verdict)

/** A finished goal keeps its own check and budget, whatever the person has since set for the next one. */
function asItEnded(terms: Terms): Terms {
  const verdict = finalVerdict(terms)
  return verdict ? { ...terms, check: verdict.check, budget: verdict.budget } : terms
}

const isPaused = (subject: Subject): boolean => goalStanding(subject) === 'paused'

export function viewOf({ terms, limits, startedAt, spend }: Account): AccountView {
  const spent = (currency: Currency): number | undefined => {
    const { amount, unpriced } = spend.money[currency]
    return unpriced.size + spend.uncounted.size === 0 ? amount : undefined
  }
  const unreported = [...spend.unreported.values()].reduce((sum, count) => sum + count, 0)
  return {
    checked: terms.verdict?.outcome === 'passed',
    spend: { tokens: spend.total, usd: spent('usd'), cny: spent('cny'), unreported },
    budget: {
      tokens: limits.tokens,
      ...(limits.money && { [limits.money.currency]: limits.money.amount }),
      deadline: deadlineOf(limits, startedAt),
    },
  }
}

export function recordOf(account: Account): RecordedAccount {
  const { input, cached, output, requests } = account.spend
  const { check, verdict } = account.terms
  return {
    ...viewOf(account),
    usage: { input, cached, output, requests },
    check: check?.command
      ? { command: check.command, by: check.by, result: CheckResult.safeParse(verdict).data }
      : undefined,
  }
}

// The person's check and budget: of the present goal until it ends, and then of the next.
import { isDeepStrictEqual } from 'node:util'
import { routeOf } from '../platform/host/loop/requests.ts'
import type { Context } from '../platform/host/types.ts'
import { personLanguage } from '../platform/system/language.ts'
import type { Conversation } from '../turns/conversation.ts'
import { Failure } from '../wire/failure.ts'
import { formatDate } from '../wire/format.ts'
import type { ReachedLimit } from '../wire/goalbar/wire.ts'
import { isProving } from '../wire/reasons/table.ts'
import { MORE_TIME_MS } from '../wire/report/budget-words.ts'
import type { Change } from './events.ts'
import type { Goal } from './goal.ts'
import type { GoalKeeper } from './keeper.ts'
import { termsOfNextGoal } from './life.ts'
import { budgetOf, defaultLimitIn, type Limits, withLimits } from './limits.ts'
import { limitsOf, limitsReachedBy } from './record.ts'
import type { ProofOffers } from './sign-off.ts'
import { hasPrice, nameOf } from './spend.ts'
import { describeCheck, describeGoalsBudget, describeNextBudget, describeSpend, TERMS_WORDS } from './terms-text.ts'
import { meansNoBudget, readBudget } from './typed/budget.ts'

const MAX_COMMAND_CHARS = 2000
const isOff = (input: string): boolean => /^(off|none|关闭|取消)$/i.test(input)

const unfinishedGoal = ({ goal }: GoalKeeper): Goal | undefined => (goal?.ended ? undefined : goal)
const settableTerms = (keeper: GoalKeeper): Pick<Goal, 'check' | 'budget'> =>
  unfinishedGoal(keeper) ?? termsOfNextGoal(keeper)

/** People wrap a command in backticks or quotes, which a shell would take as a substitution or as one word. */
export function unquoted(typed: string): string {
  const inner = /^(?:`{1,3}([^`]+)`{1,3}|"([^"]+)"|'([^']+)'|“([^“”]+)”)$/.exec(typed)?.slice(1).find(Boolean)
  return (inner ?? typed)
    .replaceAll('\r\n', '\n')
    .replaceAll(/[\u00a0\u3000]/g, ' ')
    .trim()
}

/** With nothing typed, it only describes the check. The answer's later lines hold the command as it was typed. */
export async function setCheck(keeper: GoalKeeper, typed: string, proof: ProofOffers | undefined): Promise<string> {
  const words = TERMS_WORDS[personLanguage()]
  const input = unquoted(typed)
  if (input.length > MAX_COMMAND_CHARS) {
    const hint = 'Put it in a script, and name that.'
    throw new Failure('too_large', `A check is at most ${MAX_COMMAND_CHARS} characters.`, hint)
  }
  if (input) {
    keeper.setTerm(unfinishedGoal(keeper), { type: 'check', command: isOff(input) ? null : input, by: 'person' })
    keeper.conversation.reconsider()
  }
  const isMissing = input && !isOff(input) && (await proof?.findMissingCommand(keeper, input))
  const next = unfinishedGoal(keeper) ? undefined : termsOfNextGoal(keeper).check
  const { check, verdict, baseline }: Partial<Goal> = next ? { check: next } : (keeper.goal ?? {})
  const line = describeCheck({ check, verdict, baseline }, words) + (isMissing ? words.notFound : '')
  const { output, outputFile } = verdict?.result ?? baseline?.result ?? {}
  return [
    next ? words.forNextGoal(line) : line,
    check?.command,
    output && `${words.output}\n${output}`,
    output && outputFile && words.wholeOutput(outputFile),
  ]
    .filter(Boolean)
    .join('\n')
}

/** With nothing typed, it only describes the budget and the spend. */
export function setBudget(ctx: Context, keeper: GoalKeeper, input: string): string {
  const words = TERMS_WORDS[personLanguage()]
  const limitsNow = (): Limits => settableTerms(keeper).budget?.limits ?? keeper.defaults()?.budget ?? {}
  if (input) {
    const limits = meansNoBudget(input) ? {} : withLimits(limitsNow(), typedLimits(ctx, keeper, input))
    keeper.setTerm(unfinishedGoal(keeper), { type: 'budget', limits })
    applyNewBudget(keeper.conversation)
  }
  const goal = keeper.goal && { defaults: keeper.defaults(), ...keeper.goal }
  const budget =
    goal && !goal.ended
      ? describeGoalsBudget(goal, words)
      : describeNextBudget(budgetOf(limitsNow(), defaultLimitIn(words.language)), words)
  return [budget, ...(goal ? describeSpend(goal, words) : [])].join('\n')
}

/** False, with nothing changed, unless the goal is still at that very limit, with that very offer. */
export function raiseBudget(keeper: GoalKeeper, shown: ReachedLimit): boolean {
  const goal = unfinishedGoal(keeper)
  if (!goal || !limitsReachedBy(goal).some((reached) => isDeepStrictEqual(reached, shown))) return false
  keeper.setTerm(goal, changeThatRaises(goal, shown))
  applyNewBudget(keeper.conversation)
  return true
}

/** The default stays split between money and tokens, or a model with no price would stop the goal from then on. */
function changeThatRaises(goal: Goal, { kind, limit, raiseTo: amount = limit }: ReachedLimit): Change {
  const limits = limitsOf(goal)
  const { byDefault } = budgetOf(limits, goal.defaultLimit)
  const now = Date.now()
  if (kind === 'deadline')
    return { type: 'budget', limits: { ...limits, time: { since: now, at: now + MORE_TIME_MS } } }
  const raised = kind === 'usd' || kind === 'cny' ? { money: { amount, currency: kind } } : { [kind]: amount }
  return byDefault
    ? { type: 'default_limit', limit: { ...byDefault, ...raised, isRaised: true } }
    : { type: 'budget', limits: { ...limits, ...raised } }
}

function typedLimits(ctx: Context, keeper: GoalKeeper, input: string): Limits {
  const words = TERMS_WORDS[personLanguage()]
  const now = Date.now()
  const { limits, readings } = readBudget(input, now)
  if (!limits) throw new Failure('usage', words.unclearBudget, readings ? words.readings(readings) : words.waysToType)
  const deadline = limits.time?.at
  if (deadline !== undefined && deadline <= now)
    throw new Failure('usage', ...words.pastDeadline(formatDate(deadline, words.language, 'dayWithZone')))
  const route = routeOf(ctx, keeper.conversation.agent)
  if (!limits.money || !route || hasPrice(route, limits.money.currency, keeper.defaults()?.prices ?? {})) return limits
  throw new Failure('price_missing', ...words.priceMissing(nameOf(route), limits.money.currency.toUpperCase()))
}

/** A turn that has passed the old budget and not yet begun must pass the new one. A running check is left to finish. */
export function applyNewBudget(conversation: Conversation): void {
  if (isProving(conversation.status.reason)) conversation.decideSoon()
  else conversation.reconsider()
}

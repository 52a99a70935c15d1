// The person's check and budget: of the present goal until it ends, and then of the next.
import { routeOf } from '../platform/host/loop/requests.ts'
import type { Context } from '../platform/host/types.ts'
import { personLanguage } from '../platform/system/language.ts'
import type { Conversation } from '../turns/conversation.ts'
import { Failure } from '../wire/failure.ts'
import { isProving } from '../wire/reasons/table.ts'
import type { Goal } from './fold.ts'
import type { GoalKeeper } from './keeper.ts'
import { termsOfNextGoal } from './life.ts'
import { type Limits, parseLimits } from './limits.ts'
import { objectionOfBudget } from './record.ts'
import type { ProofOffers } from './sign-off.ts'
import { hasPrice, nameOf } from './spend.ts'
import { describeCheck, describeLimits, describeSpend, TERMS_WORDS } from './terms-text.ts'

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
    // A limit that is not named stays: raising the money must not lift the deadline.
    const limits = isOff(input) ? {} : { ...limitsNow(), ...typedLimits(ctx, keeper, input) }
    keeper.setTerm(unfinishedGoal(keeper), { type: 'budget', limits })
    applyNewBudget(keeper.conversation)
  }
  const goal = unfinishedGoal(keeper)
  const limits = describeLimits(limitsNow(), goal?.startedAt, words)
  const usedUp = goal && objectionOfBudget(goal) === 'budget_limit' ? words.usedUp : ''
  const spent = keeper.goal ? describeSpend({ defaults: keeper.defaults(), ...keeper.goal }, words) : []
  return [(goal ? words.budget : words.nextBudget)(limits) + usedUp, ...spent].join('\n')
}

function typedLimits(ctx: Context, keeper: GoalKeeper, input: string): Limits {
  const words = TERMS_WORDS[personLanguage()]
  const limits = parseLimits(input, Date.now())
  if (!limits) throw new Failure('usage', ...words.unclearBudget)
  const route = routeOf(ctx, keeper.conversation.agent)
  if (!limits.money || !route || hasPrice(route, limits.money.currency, keeper.defaults()?.prices ?? {})) return limits
  throw new Failure('price_missing', ...words.priceMissing(nameOf(route), limits.money.currency.toUpperCase()))
}

/** A turn that has passed the old budget and not yet begun must pass the new one. A running check is left to finish. */
export function applyNewBudget(conversation: Conversation): void {
  if (isProving(conversation.status.reason)) conversation.decideSoon()
  else conversation.reconsider()
}

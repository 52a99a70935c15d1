import { registerCommands } from '../../platform/host/commands.ts'
import { routeOf } from '../../platform/host/loop/usage.ts'
import type { Context } from '../../platform/host/types.ts'
import { personLanguage } from '../../platform/system/language.ts'
import type { Conversation } from '../../turns/conversation.ts'
import type { Gate } from '../../turns/gate.ts'
import { Failure } from '../../wire/failure.ts'
import type { Accounts } from './accounts.ts'
import { type Limits, parseLimits } from './limits.ts'
import { hasPrice, nameOf } from './prices.ts'
import type { Terms } from './store.ts'
import { describeCheck, describeLimits, describeSpend } from './text.ts'
import { TERMS_WORDS } from './words.ts'

const MAX_COMMAND_CHARS = 2000
const isOff = (input: string): boolean => /^(off|none|关闭|取消)$/i.test(input)

export function addTermsCommands(ctx: Context, gate: Gate, accounts: Accounts): void {
  registerCommands(
    ctx,
    {
      name: 'loopx-check',
      description: 'Set the command that must pass before the goal is called done',
      hint: '<command>, off, or nothing to show it',
      run: async ({ agent, input }) => checkCommand(gate.mainConversation(agent.id), accounts, input),
    },
    {
      name: 'loopx-budget',
      description: 'Limit the tokens, money or time that the goal may use',
      hint: '2M tokens, $5, ¥30, 8h, until 7:30, off, or nothing to show the spend',
      run: async ({ agent, input }) => budgetCommand(ctx, gate.mainConversation(agent.id), accounts, input),
    },
  )
}

/** People wrap a command in backticks or quotes, which a shell would take as a substitution or as one word. */
export function unquoted(typed: string): string {
  const inner = /^(?:`{1,3}([^`]+)`{1,3}|"([^"]+)"|'([^']+)'|“([^“”]+)”)$/.exec(typed)?.slice(1).find(Boolean)
  return (inner ?? typed)
    .replaceAll('\r\n', '\n')
    .replaceAll(/[\u00a0\u3000]/g, ' ')
    .trim()
}

export function checkCommand(conversation: Conversation, accounts: Accounts, typed: string): string {
  const words = TERMS_WORDS[personLanguage()]
  const input = unquoted(typed)
  if (input.length > MAX_COMMAND_CHARS) {
    throw new Failure(
      'too_large',
      `A check is at most ${MAX_COMMAND_CHARS} characters.`,
      'Put it in a script, and name that.',
    )
  }
  if (input)
    change(conversation, accounts, {
      check: { command: isOff(input) ? null : input, by: 'person', folder: conversation.cwd, used: false },
    })
  const { terms: settable, forNextGoal } = accounts.settable(conversation)
  const waiting = forNextGoal && settable.check !== undefined
  const terms = input || waiting ? settable : (accounts.of(conversation)?.terms ?? settable)
  const line = describeCheck(input ? { ...terms, verdict: undefined } : terms, words)
  const output = input || waiting ? undefined : terms.verdict?.output
  return [waiting ? words.forNextGoal(line) : line, terms.check?.command, output && `${words.output}\n${output}`]
    .filter(Boolean)
    .join('\n')
}

export function budgetCommand(ctx: Context, conversation: Conversation, accounts: Accounts, input: string): string {
  const words = TERMS_WORDS[personLanguage()]
  if (input) {
    const before = accounts.limitsIn(accounts.settable(conversation).terms)
    // A limit that is not named stays: raising the money must not lift the deadline.
    const limits = isOff(input) ? {} : { ...before, ...typedLimits(ctx, conversation, accounts, input) }
    change(conversation, accounts, { budget: { limits, used: false } })
  }
  const { terms, forNextGoal } = accounts.settable(conversation)
  const account = accounts.of(conversation)
  const limits = describeLimits(accounts.limitsIn(terms), forNextGoal ? undefined : account?.startedAt, words)
  const usedUp = !forNextGoal && accounts.objection(conversation) === 'budget_limit' ? words.usedUp : ''
  return [
    (forNextGoal ? words.nextBudget : words.budget)(limits) + usedUp,
    ...(account ? describeSpend(account, words) : []),
  ].join('\n')
}

function typedLimits(ctx: Context, { agent }: Conversation, { prices }: Accounts, input: string): Limits {
  const words = TERMS_WORDS[personLanguage()]
  const limits = parseLimits(input, Date.now())
  if (!limits) throw new Failure('usage', ...words.unclearBudget)
  const route = routeOf(ctx, agent)
  if (!limits.money || !route || hasPrice(route, limits.money.currency, prices)) return limits
  throw new Failure('price_missing', ...words.priceMissing(nameOf(route), limits.money.currency.toUpperCase()))
}

function change(conversation: Conversation, { store }: Accounts, term: Pick<Terms, 'check' | 'budget'>): void {
  store.write(conversation.id, { ...store.read(conversation.id), ...term })
  if (term.check) conversation.reconsider()
  else applyNewBudget(conversation)
}

/** A turn that has passed the old budget and not yet begun must pass the new one. A running check is left to finish. */
export function applyNewBudget(conversation: Conversation | undefined): void {
  if (conversation?.status.reason === 'running_check') conversation.decideSoon()
  else conversation?.reconsider()
}

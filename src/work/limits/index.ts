// What the person asked of a goal: its check and its budget.
import { join } from 'node:path'
import { z } from 'zod'
import { liveAgents } from '../../platform/host/loop/agents.ts'
import { runInSandbox } from '../../platform/host/sandbox.ts'
import type { Context } from '../../platform/host/types.ts'
import { redact } from '../../platform/runtime/redact.ts'
import type { Runtime } from '../../platform/runtime/types.ts'
import { stateFolder } from '../../platform/system/dsh-home.ts'
import type { Gate } from '../../turns/gate.ts'
import type { GoalAccounts } from '../../turns/goal-account.ts'
import { isGoalUnderWay } from '../../turns/goal-span.ts'
import type { GoalJudge, Subject } from '../../turns/proposals.ts'
import { type Account, Accounts, recordOf, viewOf } from './accounts.ts'
import { addTermsCommands, applyNewBudget, budgetCommand, checkCommand } from './commands.ts'
import { Judge } from './judge.ts'
import { type Limits, parseLimits } from './limits.ts'
import { Meter } from './meter.ts'
import { Prices } from './prices.ts'
import { markUsed, TermsStore } from './store.ts'
import { describeCheck, describeLimits, describeSpend } from './text.ts'
import { TERMS_WORDS, type TermsWords } from './words.ts'

/** DSH's shell allows no more. */
const LONGEST_CHECK_MS = 600_000

const budget = z
  .union([z.string(), z.number(), z.literal(false)])
  .nullish()
  .transform((typed, issues): Limits => {
    const text = String(typed || '').trim()
    const limits = /^(off|none|)$/i.test(text) ? {} : parseLimits(text, 0)
    if (!limits) issues.addIssue('expected a budget such as "2M tokens", "$5" or "8h"')
    return limits ?? {}
  })

export const TermsSettings = z.object({
  maxRepairTurns: z.int().min(0).default(3),
  checkTimeoutMs: z.int().min(1).max(LONGEST_CHECK_MS).default(LONGEST_CHECK_MS),
  budget,
  prices: Prices.default({}),
})

export function addTerms(
  ctx: Context,
  gate: Gate,
  runtime: Runtime,
  settings: z.infer<typeof TermsSettings>,
): { judge: GoalJudge; accounts: GoalAccounts; reviewBudgets(): void } {
  const folder = join(stateFolder(), 'terms-v1')
  const store = new TermsStore(folder)
  const accounts = new Accounts(store, new Meter(ctx, gate, folder), settings)
  addTermsCommands(ctx, gate, accounts)
  enforceBudget(ctx, gate, accounts)
  const judge = new Judge(store, {
    maxRepairTurns: settings.maxRepairTurns,
    redact: (text, signal) => redact(runtime, text, signal),
    run: ({ id }, { command, folder: workdir }, signal) =>
      runInSandbox(ctx, gate.mainConversation(id).agent, {
        command,
        workdir,
        timeoutMs: settings.checkTimeoutMs,
        signal,
      }),
  })
  return {
    judge,
    // A goal that the default budget held may now go on.
    reviewBudgets() {
      for (const { id } of liveAgents(ctx)) applyNewBudget(gate.get(id))
    },
    accounts: {
      view: (subject) => shownAs(viewOf, accounts, subject),
      forRecord: (subject) => shownAs(recordOf, accounts, subject),
      describe: async (subject, language) => describe(accounts, subject, TERMS_WORDS[language]),
      set: (term, sessionId, typed) =>
        term === 'check'
          ? checkCommand(gate.mainConversation(sessionId), accounts, typed)
          : budgetCommand(ctx, gate.mainConversation(sessionId), accounts, typed),
    },
  }
}

function enforceBudget(ctx: Context, gate: Gate, accounts: Accounts): void {
  ctx.effect(() =>
    gate.addCheck({
      order: 10,
      objection(subject, { goal }) {
        const reason = goal && accounts.objection(subject)
        return reason && { reason }
      },
    }),
  )
  ctx.effect(() => gate.addStepCheck((subject) => accounts.objection(subject) && { end: 'budget' }))
  ctx.effect(() =>
    gate.on('turnStarted', (conversation, { automatic }) => {
      if (automatic === undefined || !isGoalUnderWay(conversation)) return
      const terms = accounts.store.read(conversation.id)
      if (terms.check?.used === false || terms.budget?.used === false)
        accounts.store.write(conversation.id, markUsed(terms))
    }),
  )
}

function shownAs<T>(shape: (account: Account) => T, accounts: Accounts, subject: Subject): T | undefined {
  try {
    const account = accounts.of(subject)
    return account && shape(account)
  } catch {
    // The gate meets the same fault, and the row shows that.
    return undefined
  }
}

function describe(accounts: Accounts, subject: Subject, words: TermsWords): string[] {
  const account = accounts.of(subject)
  if (!account) return []
  return [
    describeCheck(account.terms, words),
    ...describeSpend(account, words),
    words.budget(describeLimits(account.limits, account.startedAt, words)),
  ]
}

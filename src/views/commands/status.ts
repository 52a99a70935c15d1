// Gathers what /loopx-status says.
import manifest from '../../../package.json' with { type: 'json' }
import type { Reach } from '../../goal/actions.ts'
import type { Goal } from '../../goal/fold.ts'
import { readQuestion } from '../../goal/question.ts'
import { idsOf, limitsOf } from '../../goal/record.ts'
import type { Goals } from '../../goal/service.ts'
import { describeCheck, describeLimits, describeSpend, TERMS_WORDS } from '../../goal/terms-text.ts'
import type { Sight } from '../../goal/watch.ts'
import type { Context } from '../../platform/host/types.ts'
import { dshVersion } from '../../platform/host/version.ts'
import { ALERTS, type Alerts } from '../../wire/alerts/target.ts'
import type { Language } from '../../wire/language.ts'
import { observerLine } from './observer.ts'
import { type GoalSummary, renderStatus } from './status-text.ts'

export async function statusText(
  ctx: Context,
  goals: Goals,
  { keeper, watch }: Reach,
  { signal, language }: { signal: AbortSignal; language: Language },
): Promise<string> {
  const { conversation, reader } = keeper
  const { id, history, journal } = conversation
  const [{ python, loopx }, observer] = await Promise.all([
    goals.runtime.versions(),
    observerLine({ ...reader.project, signal, urgent: true }, id, process.env, language),
    watch.lookNow(),
  ])
  const { goal, status } = keeper
  const ending = history.open ? undefined : history.last?.ending
  const { driver } = goals
  const report = {
    versions: { plugin: manifest.version, DSH: dshVersion(ctx), Python: python, LoopX: loopx },
    goal: summaryOf(goal, watch.sight),
    folderProblem: watch.sight?.folderProblem ?? (await reader.folderProblem(undefined)),
    status,
    question: (await readQuestion(keeper, goals.runtime).catch(() => undefined))?.text,
    errorCode: ending?.kind === 'error' ? /^[\w-]{1,60}$/.exec(ending.error.code)?.[0] : undefined,
    endedBecause: ending?.kind === 'ended-by-us' ? ending.cause : undefined,
    checked: goal && goals.recordOf(goal).account?.checked,
    unanswered: goal?.unanswered,
    account: [
      ...(goal && driver ? describeAccount({ defaults: driver.defaults, ...goal }, language) : []),
      ...(driver?.describe(keeper, language) ?? []),
    ],
    totals: journal.summary(),
    alertFailures: (await (ctx.get(ALERTS) as Alerts | undefined)?.failures()) ?? [],
    observer,
  }
  return renderStatus(report, Date.now(), language)
}

function summaryOf(goal: Goal | undefined, { binding = 'missing', failure }: Sight = {}): GoalSummary {
  if (failure) return failure
  if (binding === 'ambiguous') return binding
  return goal ? { goalId: idsOf(goal).goalId, todos: goal.todos } : 'missing'
}

function describeAccount(goal: Goal, language: Language): string[] {
  const words = TERMS_WORDS[language]
  const budget = words.budget(describeLimits(limitsOf(goal), goal.startedAt, words))
  return [describeCheck(goal, words), ...describeSpend(goal, words), budget]
}

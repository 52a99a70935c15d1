// The person's check, budget and set-up: of the present goal until it ends, and then of the next; or of the project.
import { isDeepStrictEqual } from 'node:util'
import { routeOf } from '../platform/host/loop/requests.ts'
import type { Context } from '../platform/host/types.ts'
import type { Redact } from '../platform/runtime/index.ts'
import { personLanguage } from '../platform/system/language.ts'
import type { Conversation } from '../turns/conversation.ts'
import { Failure } from '../wire/failure.ts'
import type { ReachedLimit } from '../wire/goalbar/wire.ts'
import { isProving } from '../wire/reasons/table.ts'
import { MORE_TIME_MS } from '../wire/report/budget-words.ts'
import { splitScope } from '../wire/typed-scope.ts'
import type { Change, TermSource } from './events.ts'
import type { Goal, Terms } from './goal.ts'
import type { GoalKeeper } from './keeper.ts'
import { termsOfNextGoal } from './life.ts'
import { budgetOf, defaultLimitIn, type Limits } from './limits.ts'
import { type ProjectTerms, readProjectTerms, saveProjectTerm, withProjectTerms } from './project-terms.ts'
import { limitsOf, limitsReachedBy } from './record.ts'
import type { ProofOffers } from './sign-off.ts'
import {
  describeCheck,
  describeGoalsBudget,
  describeLimits,
  describeNextBudget,
  describeSpend,
  TERMS_WORDS,
} from './terms-text.ts'
import { meansNoBudget } from './typed/budget.ts'
import { type BudgetSetting, typedBudget, typedCommand } from './typed/terms.ts'

const unfinishedGoal = ({ goal }: GoalKeeper): Goal | undefined => (goal?.ended ? undefined : goal)
const projectTermsOf = ({ conversation }: GoalKeeper): Promise<ProjectTerms> => readProjectTerms(conversation.cwd)
const settableTerms = (keeper: GoalKeeper, project: ProjectTerms): Terms =>
  unfinishedGoal(keeper) ?? withProjectTerms(project, termsOfNextGoal(keeper))
const asLines = (lines: (string | false | null | undefined)[]): string => lines.filter(Boolean).join('\n')

function readScope(typed: string): { isForProject: boolean; input: string } {
  const { scope, text } = splitScope(typed) ?? {}
  if (text === undefined || scope === 'global') throw new Failure('usage', ...TERMS_WORDS[personLanguage()].notScope)
  return { isForProject: scope === 'project', input: text }
}

/** Where the term that applies comes from, if the project has a say in it. */
function describeSource(name: keyof Terms, term: TermSource | undefined, project: ProjectTerms): string | undefined {
  const words = TERMS_WORDS[personLanguage()]
  if (term?.ofProject) return words.fromProject
  if (project.damaged?.includes(name)) return words.projectDamaged(name)
  return term && project[name] && words.outranksProject(name)
}

/** What follows the project's own term: that it cannot be read, or does not hold in this conversation. */
function describeProjectsReach(keeper: GoalKeeper, name: keyof Terms, project: ProjectTerms): string | undefined {
  const words = TERMS_WORDS[personLanguage()]
  if (project.damaged?.includes(name)) return words.projectDamaged(name)
  if (unfinishedGoal(keeper)) return words.goalKeepsTerms(name)
  return termsOfNextGoal(keeper)[name] && words.nextHasOwn
}

/** With nothing typed, it only describes the check. The answer's later lines hold the command as it was typed. */
export async function setCheck(keeper: GoalKeeper, typed: string, proof: ProofOffers | undefined): Promise<string> {
  const words = TERMS_WORDS[personLanguage()]
  const { isForProject, input } = readScope(typed)
  const command = typedCommand(input)
  if (command !== undefined && isForProject) await saveProjectTerm(keeper.conversation.cwd, 'check', command)
  else if (command !== undefined) {
    keeper.setTerm(unfinishedGoal(keeper), { type: 'check', command, by: 'person' })
    keeper.conversation.reconsider()
  }
  const warning = command && (await proof?.findMissingCommand(keeper, command)) ? words.notFound : ''
  const project = await projectTermsOf(keeper)
  if (!isForProject) return describeOwnCheck(keeper, project, warning)
  return asLines([
    words.projectsCheck(project.check !== undefined) + warning,
    project.check,
    describeProjectsReach(keeper, 'check', project),
  ])
}

function describeOwnCheck(keeper: GoalKeeper, project: ProjectTerms, warning: string): string {
  const words = TERMS_WORDS[personLanguage()]
  const next = unfinishedGoal(keeper) ? undefined : settableTerms(keeper, project).check
  // The project's check is always there for the next goal, and must not hide how the last one's run went.
  const isNext = next && !(next.ofProject && keeper.goal?.check?.command === next.command)
  const { check, verdict, baseline }: Partial<Goal> = isNext ? { check: next } : (keeper.goal ?? {})
  const line = describeCheck({ check, verdict, baseline }, words) + warning
  const { output, outputFile } = verdict?.result ?? baseline?.result ?? {}
  return asLines([
    isNext ? words.forNextGoal(line) : line,
    check?.command,
    describeSource('check', check, project),
    output && `${words.output}\n${output}`,
    output && outputFile && words.wholeOutput(outputFile),
  ])
}

/** With nothing typed, it only describes the set-up. The answer holds the command redacted. */
export async function setSetup(keeper: GoalKeeper, typed: string, redact: Redact): Promise<string> {
  const words = TERMS_WORDS[personLanguage()]
  const { isForProject, input } = readScope(typed)
  const command = typedCommand(input)
  if (command !== undefined && isForProject) await saveProjectTerm(keeper.conversation.cwd, 'setup', command)
  else if (command !== undefined) {
    keeper.setTerm(unfinishedGoal(keeper), { type: 'setup', command })
    keeper.conversation.reconsider()
  }
  const project = await projectTermsOf(keeper)
  const { setup } = settableTerms(keeper, project)
  const applying = isForProject ? project.setup : setup?.command
  const line = words.setup(Boolean(applying))
  const ownLine = unfinishedGoal(keeper) ? line : words.forNextGoal(line)
  return asLines([
    isForProject ? words.forProject(line) : ownLine,
    applying && ((await redact([applying]))?.[0] ?? words.withheld),
    isForProject ? describeProjectsReach(keeper, 'setup', project) : describeSource('setup', setup, project),
  ])
}

/** With nothing typed, it only describes the budget and the spend. */
export async function setBudget(ctx: Context, keeper: GoalKeeper, typed: string): Promise<string> {
  const words = TERMS_WORDS[personLanguage()]
  const { isForProject, input } = readScope(typed)
  const pricing = { route: routeOf(ctx, keeper.conversation.agent), prices: keeper.defaults()?.prices }
  if (isForProject) return setProjectsBudget(keeper, input, pricing)
  const project = await projectTermsOf(keeper)
  const limitsNow = (): Limits => settableTerms(keeper, project).budget?.limits ?? keeper.defaults()?.budget ?? {}
  if (input) {
    const limits = typedBudget(input, { before: limitsNow(), typedAt: Date.now(), ...pricing })
    keeper.setTerm(unfinishedGoal(keeper), { type: 'budget', limits })
    applyNewBudget(keeper.conversation)
  }
  const goal = keeper.goal && { defaults: keeper.defaults(), ...keeper.goal }
  return asLines([
    goal && !goal.ended
      ? describeGoalsBudget(goal, words)
      : describeNextBudget(budgetOf(limitsNow(), defaultLimitIn(words.language)), words),
    describeSource('budget', settableTerms(keeper, project).budget, project),
    ...(goal ? describeSpend(goal, words) : []),
  ])
}

/** `off` leaves the project to the profile's budget, so it never lifts every limit. */
async function setProjectsBudget(
  keeper: GoalKeeper,
  input: string,
  pricing: Pick<BudgetSetting, 'route' | 'prices'>,
): Promise<string> {
  const words = TERMS_WORDS[personLanguage()]
  const profiles = keeper.defaults()?.budget ?? {}
  if (input) {
    const before = (await projectTermsOf(keeper)).budget ?? profiles
    const limits = meansNoBudget(input) ? null : typedBudget(input, { before, ...pricing })
    await saveProjectTerm(keeper.conversation.cwd, 'budget', limits)
  }
  const project = await projectTermsOf(keeper)
  const limits = describeLimits(budgetOf(project.budget ?? profiles, defaultLimitIn(words.language)), words)
  return asLines([
    project.budget ? words.forProject(words.budget(limits)) : words.noProjectBudget(limits),
    describeProjectsReach(keeper, 'budget', project),
  ])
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

/** A turn that has passed the old budget and not yet begun must pass the new one. A running check is left to finish. */
export function applyNewBudget(conversation: Conversation): void {
  if (isProving(conversation.status.reason)) conversation.decideSoon()
  else conversation.reconsider()
}

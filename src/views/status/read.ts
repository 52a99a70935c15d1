import manifest from '../../../package.json' with { type: 'json' }
import { readQuestion } from '../../goal/question.ts'
import type { Context } from '../../platform/host/types.ts'
import { dshVersion } from '../../platform/host/version.ts'
import type { GoalReader } from '../../platform/loopx/reader.ts'
import type { Runtime } from '../../platform/runtime/types.ts'
import type { Conversation } from '../../turns/conversation.ts'
import { goalAccounts } from '../../turns/goal-account.ts'
import { goalStatus } from '../../turns/goal-span.ts'
import { noticeLiftedPause } from '../../turns/lifted-pause.ts'
import type { Status } from '../../turns/proposals.ts'
import { ALERTS, type Alerts } from '../../wire/alerts/target.ts'
import { asFailure } from '../../wire/failure.ts'
import type { Language } from '../../wire/language.ts'
import { observerLine } from './observer.ts'
import { type GoalSummary, renderStatus } from './report.ts'

interface Request {
  conversation: Conversation
  reader: GoalReader
  runtime: Runtime
  signal: AbortSignal
  language: Language
}

export async function statusText(ctx: Context, request: Request): Promise<string> {
  const { conversation, reader, runtime, signal, language } = request
  const { id, history, journal } = conversation
  const project = { ...reader.project, signal, urgent: true }
  const { python, loopx } = await project.runtime.versions()
  const [goal, observer] = await Promise.all([
    readGoal(reader).catch(asFailure),
    observerLine(project, id, process.env, language),
  ])
  const problem = await reader.folderProblem(typeof goal === 'object' && 'goalId' in goal ? goal : undefined)
  const ending = history.open ? undefined : history.last?.ending
  const accounts = goalAccounts(ctx)
  const report = {
    versions: { plugin: manifest.version, DSH: dshVersion(ctx), Python: python, LoopX: loopx },
    goal,
    folderProblem: problem,
    status: await readStatus(conversation, reader, goal),
    question: (await readQuestion(conversation, reader, runtime).catch(() => undefined))?.text,
    errorCode: ending?.kind === 'error' ? /^[\w-]{1,60}$/.exec(ending.error.code)?.[0] : undefined,
    endedBecause: ending?.kind === 'ended-by-us' ? ending.cause : undefined,
    checked: accounts?.view(conversation)?.checked ?? false,
    account: (await accounts?.describe(conversation, language)) ?? [],
    totals: journal.summary(),
    alertFailures: (await (ctx.get(ALERTS) as Alerts | undefined)?.failures()) ?? [],
    observer,
  }
  return renderStatus(report, Date.now(), language)
}

async function readGoal(reader: GoalReader): Promise<GoalSummary> {
  const binding = await reader.binding({ urgent: true })
  if (binding.status !== 'bound') return binding.status
  reader.suspectChange()
  return { goalId: binding.goalId, agentId: binding.agentId, ...(await reader.todos(binding, { urgent: true })) }
}

/** After a Stop the gate does not ask LoopX, so it has not heard of a pause made or lifted in a terminal. */
async function readStatus(conversation: Conversation, reader: GoalReader, goal: GoalSummary): Promise<Status> {
  if (typeof goal !== 'object' || !('goalId' in goal)) return goalStatus(conversation)
  const isActive = (): Promise<boolean> => reader.isActive(goal.goalId, { urgent: true })
  await noticeLiftedPause(conversation, goal.goalId, isActive)
  const status = goalStatus(conversation)
  if (status.reason !== 'stopped') return status
  return (await isActive().catch(() => true)) ? status : { reason: 'paused' }
}

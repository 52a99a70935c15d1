// Keeps the machine from idle sleep while any goal needs it.

import { isUnderWay } from '../../goal/goal.ts'
import type { GoalKeeper } from '../../goal/keeper.ts'
import type { Goals } from '../../goal/service.ts'
import { hasWorkingSubagents, liveAgents } from '../../platform/host/loop/agents.ts'
import type { Context } from '../../platform/host/types.ts'
import type { Machine } from '../../platform/runtime/candidates.ts'
import type { Status } from '../../turns/proposals.ts'
import { type Language, translated } from '../../wire/language.ts'
import { TRAITS } from '../../wire/reasons/table.ts'
import { Inhibitor, inhibitorCommand } from './inhibitor.ts'

const WORDS = translated(
  {
    notAwake: (why: string) =>
      `The machine is not kept awake: ${why}. Switch off its automatic sleep while a goal runs.`,
    plugIn: 'Keep this computer plugged in: on battery, Windows may put it to sleep while the goal runs.',
  },
  {
    notAwake: (why) => `无法防止本机休眠（${why}）。目标运行期间请关闭自动休眠。`,
    plugIn: '请接通电源：使用电池时，Windows 仍可能在目标运行期间休眠。',
  },
)

/** After a change to one, call `reviewAll`. */
export interface AwakeSettings {
  keepAwake: boolean
  answerTimeoutMs: number
}

export function addKeepAwake(
  ctx: Context,
  goals: Goals,
  settings: AwakeSettings,
  machine: Machine = process,
): { describe(keeper: GoalKeeper, language: Language): string[]; reviewAll(): void } {
  const { gate } = goals
  const inhibitor = new Inhibitor(inhibitorCommand(machine))
  const needing = new Set<string>()

  function note(id: string, needs: boolean): void {
    if (needs) needing.add(id)
    else needing.delete(id)
    inhibitor.want(settings.keepAwake && needing.size > 0)
  }

  function review({ id }: { id: string }): void {
    const keeper = goals.keeperOf(id)
    if (!keeper) return
    const answersTimeOut = settings.answerTimeoutMs > 0
    const facts = { neededSoFar: needing.has(id), answersTimeOut, subagentsWorking: hasWorkingSubagents(ctx, id) }
    note(id, needsMachineAwake(keeper, keeper.conversation.status, facts))
  }

  function reviewAll(): void {
    for (const agent of liveAgents(ctx)) review(agent)
  }

  ctx.effect(() => () => inhibitor.close())
  ctx.effect(() => gate.on('stateChanged', review))
  ctx.effect(() => gate.on('turnStarted', review))
  ctx.effect(() => gate.on('skillInvoked', review))
  ctx.effect(() => goals.onChange(({ sessionId }) => review({ id: sessionId })))
  ctx.effect(() => gate.on('closed', ({ id }) => note(id, false)))
  // A changed config restarts the row in the middle of a goal.
  reviewAll()

  return {
    reviewAll,
    describe({ goal, conversation: { id } }, language) {
      if (!settings.keepAwake || !(goal || needing.has(id))) return []
      if (inhibitor.fault) return [WORDS[language].notAwake(inhibitor.fault)]
      return machine.platform === 'win32' && needing.has(id) ? [WORDS[language].plugIn] : []
    },
  }
}

interface NeedFacts {
  /** The last answer for this conversation. */
  neededSoFar: boolean
  /** Whether an approval or a question in a goal's turn stops waiting by itself. */
  answersTimeOut: boolean
  subagentsWorking: boolean
}

/** Whether the conversation has a goal that works, or will go on with nobody there. */
export function needsMachineAwake(keeper: GoalKeeper, status: Status, facts: NeedFacts): boolean {
  // It comes between any two turns, and on opening any conversation, so it neither takes nor releases.
  if (status.reason === 'deciding') return facts.neededSoFar
  const { open, settingUp } = keeper.conversation.history
  if (open?.waitingFor) return facts.answersTimeOut && keeper.inUnattendedTurn
  // Where the skill was invoked with no task, a goal whose first turn failed does not exist yet.
  const hasGoal = keeper.inGoalTurn || isUnderWay(keeper.goal) || (settingUp && facts.neededSoFar)
  return hasGoal && goesOnByItself(status, facts)
}

function goesOnByItself({ reason, until }: Status, { subagentsWorking }: NeedFacts): boolean {
  const { tone, isWait } = TRAITS[reason]
  // The gate also sets a time to look again at a goal that only the person can move, and that is no wait.
  // A wait with neither a time nor a worker, as when LoopX's schedule has run out, ends only from outside.
  return tone === 'moving' || (isWait && (until !== undefined || subagentsWorking))
}

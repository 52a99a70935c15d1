// Keeps the machine from idle sleep while any goal needs it.

import { hasWorkingSubagents, liveAgents } from '../../platform/host/loop/agents.ts'
import type { Context } from '../../platform/host/types.ts'
import type { Gate } from '../../turns/gate.ts'
import type { Subject } from '../../turns/proposals.ts'
import type { Language } from '../../wire/language.ts'
import { translated } from '../../wire/language.ts'
import { inhibitorCommand } from './commands.ts'
import { Inhibitor } from './inhibitor.ts'
import { needsMachineAwake } from './need.ts'

const WORDS = translated(
  {
    notAwake: (why: string) =>
      `The machine is not kept awake: ${why}. Switch off its automatic sleep while a goal runs.`,
  },
  { notAwake: (why) => `无法防止本机休眠（${why}）。目标运行期间请关闭自动休眠。` },
)

/** After a change to one, call `reviewAll`. */
export interface AwakeSettings {
  keepAwake: boolean
  answerTimeoutMs: number
}

export function addKeepAwake(
  ctx: Context,
  gate: Gate,
  settings: AwakeSettings,
): { describe(subject: Subject, language: Language): string[]; reviewAll(): void } {
  const inhibitor = new Inhibitor(inhibitorCommand(process))
  const needing = new Set<string>()

  function note(id: string, needs: boolean): void {
    if (needs) needing.add(id)
    else needing.delete(id)
    inhibitor.want(settings.keepAwake && needing.size > 0)
  }

  function review({ id }: Pick<Subject, 'id'>): void {
    const live = gate.get(id)
    if (!live) return
    const answersTimeOut = settings.answerTimeoutMs > 0
    const facts = { neededSoFar: needing.has(id), answersTimeOut, subagentsWorking: hasWorkingSubagents(ctx, id) }
    note(id, needsMachineAwake(live, live.status, facts))
  }

  function reviewAll(): void {
    for (const agent of liveAgents(ctx)) review(agent)
  }

  ctx.effect(() => () => inhibitor.close())
  ctx.effect(() => gate.on('stateChanged', review))
  ctx.effect(() => gate.on('turnStarted', review))
  ctx.effect(() => gate.on('skillInvoked', review))
  ctx.effect(() => gate.on('closed', ({ id }) => note(id, false)))
  // A changed config restarts the row in the middle of a goal.
  reviewAll()

  return {
    reviewAll,
    describe({ id, journal }, language) {
      if (!settings.keepAwake || !inhibitor.fault || !(journal.goal || needing.has(id))) return []
      return [WORDS[language].notAwake(inhibitor.fault)]
    },
  }
}

// A goal's turn does not wait all night for an approval or an answer. Silence never approves.

import type { GoalKeeper } from '../../goal/keeper.ts'
import type { Goals } from '../../goal/service.ts'
import { type Asked, limitWaits } from '../../platform/host/loop/asking.ts'
import type { Context } from '../../platform/host/types.ts'
import { type Runtime, redact } from '../../platform/runtime/index.ts'
import type { Turn } from '../../turns/history.ts'
import { isNobodyThere } from '../../turns/mail.ts'
import { clip } from '../../wire/text.ts'

const MAX_TEXT_CHARS = 300
/** A policy that answers by itself still has its say. */
const AT_ONCE_MS = 250

const NO_ANSWER = 'Nobody is here. This is not an answer from the person.'
const WHAT_TO_DO =
  'Nobody is here: your request was neither granted nor refused. Do not ask again, do not guess the answer, and do not look for a way round the sandbox. Do the work that does not need it. Then leave the rest to the person as a LoopX gate (`loopx-goal ask --todo N --question TEXT`, which lets the other todos go on, or a user gate if the goal uses `loopx` itself).'

export function answerForNobody(ctx: Context, goals: Goals, settings: { answerTimeoutMs: number }): void {
  const owedNotice = new WeakSet<Turn>()
  limitWaits(ctx, {
    noAnswer: NO_ANSWER,
    limitMs({ id }) {
      if (!goals.keeperOf(id)?.inUnattendedTurn) return 0
      return isNobodyThere(goals.gate.records, id) ? AT_ONCE_MS : settings.answerTimeoutMs
    },
    ranOut({ id }, asked) {
      const keeper = goals.keeperOf(id)
      if (!keeper?.conversation.history.open) return undefined
      owedNotice.add(keeper.conversation.history.open)
      keeper.conversation.journal.record('unanswered')
      return keep(keeper, asked, goals.runtime)
    },
  })
  ctx.effect(() =>
    goals.addStepCheck(({ conversation: { history } }, { subagent }) =>
      !subagent && history.open && owedNotice.delete(history.open)
        ? { notice: { summary: 'Nobody is here', text: WHAT_TO_DO } }
        : undefined,
    ),
  )
}

async function keep(keeper: GoalKeeper, { kind, text }: Asked, runtime: Runtime): Promise<void> {
  const [time, goal] = [Date.now(), keeper.workingGoal]
  const safe = await redact(runtime, text)
  keeper.record(goal, { type: 'unanswered', time, kind, text: safe && clip(safe.replace(/\s+/g, ' '), MAX_TEXT_CHARS) })
}

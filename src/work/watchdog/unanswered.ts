// A goal's turn does not wait all night for an approval or an answer. Silence never approves.

import { keepUnanswered, readUnanswered } from '../../goal/unanswered.ts'
import { type Asked, limitWaits } from '../../platform/host/loop/asking.ts'
import type { Context } from '../../platform/host/types.ts'
import { redact } from '../../platform/runtime/redact.ts'
import type { Runtime } from '../../platform/runtime/types.ts'
import type { Gate } from '../../turns/gate.ts'
import { goalStart, inGoalTurn } from '../../turns/goal-span.ts'
import type { Turn } from '../../turns/history.ts'
import type { Subject } from '../../turns/proposals.ts'
import { formatDate } from '../../wire/format.ts'
import { type Language, translated } from '../../wire/language.ts'
import { clip } from '../../wire/text.ts'

const MAX_TEXT_CHARS = 300
const MAX_SHOWN = 5

const NO_ANSWER = 'Nobody is here. This is not an answer from the person.'
const WHAT_TO_DO =
  'Nobody is here: your request was neither granted nor refused. Do not ask again, do not guess the answer, and do not look for a way round the sandbox. Do the work that does not need it, other todos too. Then leave the rest to the person as a LoopX gate (`loopx-goal ask --question TEXT`, or a user gate if the goal uses `loopx` itself).'

export function answerForNobody(
  ctx: Context,
  gate: Gate,
  runtime: Runtime,
  settings: { answerTimeoutMs: number },
): void {
  const owedNotice = new WeakSet<Turn>()
  limitWaits(ctx, {
    noAnswer: NO_ANSWER,
    limitMs({ id }) {
      const subject = gate.get(id)
      return subject && inGoalTurn(subject) ? settings.answerTimeoutMs : 0
    },
    ranOut({ id }, asked) {
      const subject = gate.get(id)
      if (!subject?.history.open) return undefined
      owedNotice.add(subject.history.open)
      subject.journal.record('unanswered')
      return keep(subject, asked, runtime)
    },
  })
  ctx.effect(() =>
    gate.addStepCheck(({ history: { open } }, { subagent }) =>
      !subagent && open && owedNotice.delete(open)
        ? { notice: { summary: 'Nobody is here', text: WHAT_TO_DO } }
        : undefined,
    ),
  )
}

async function keep(subject: Subject, { kind, text }: Asked, runtime: Runtime): Promise<void> {
  const time = Date.now()
  const safe = await redact(runtime, text)
  await keepUnanswered(subject.id, { time, kind, text: safe && clip(safe.replace(/\s+/g, ' '), MAX_TEXT_CHARS) })
}

const en = {
  latestOf: (count: number) => `${count} requests went unanswered. The latest:`,
  request: (kind: Asked['kind'], time: string, text = '(see the conversation)') =>
    `Unanswered ${kind} at ${time}: ${text}`,
}
const WORDS = translated(en, {
  latestOf: (count) => `有 ${count} 个请求无人回应。最近的是：`,
  request: (kind, time, text = '（见对话）') => `${time} 的${kind === 'approval' ? '审批' : '提问'}无人回应：${text}`,
})

/** What the present or last goal asked in vain, for the morning. */
export async function describeUnanswered(subject: Subject, language: Language): Promise<string[]> {
  const words = WORDS[language]
  const asked = await readUnanswered(subject.id, goalStart(subject)?.time ?? 0)
  return [
    ...(asked.length > MAX_SHOWN ? [words.latestOf(asked.length)] : []),
    ...asked
      .slice(-MAX_SHOWN)
      .map(({ time, kind, text }) => words.request(kind, formatDate(time, language, 'clock'), text)),
  ]
}

// A goal's progress on stderr: one live line on a terminal, and otherwise a plain line for each event.
import { styleText } from 'node:util'
import type { Goal } from '../../goal/goal.ts'
import { nextTodo } from '../../platform/loopx/plan.ts'
import type { Env } from '../../platform/system/environment.ts'
import { formatDate, formatSpan, formatTokens } from '../../wire/format.ts'
import { HAPPENING_WORDS } from '../../wire/reasons/happenings.ts'
import { isReason, type Reason, type Tone, TRAITS } from '../../wire/reasons/table.ts'
import { moneySpent } from '../../wire/report/account-lines.ts'
import type { GoalRecord, TimelineEntry } from '../../wire/report/report.ts'
import { WORDS } from '../../wire/report/words.ts'
import { MAX_TITLE_CHARS, oneLine } from '../../wire/text.ts'

const words = WORDS.en
const COLOURS = {
  moving: 'cyan',
  waiting: 'blue',
  needs: 'yellow',
  held: 'gray',
  done: 'green',
} as const satisfies Record<Tone, string>
const ERASE_LINE = '\r\x1b[2K'
/** The terminal cuts the line at its edge, whatever the width of its characters. */
const unwrapped = (text: string): string => `\x1b[?7l${text}\x1b[?7h`

export interface Progress {
  show(record: GoalRecord, plan: Goal['plan']): void
  end(): void
}

type Stream = Pick<NodeJS.WriteStream, 'isTTY' | 'write'>

export function progressOfGoal(stream: Stream, env: Env): Progress {
  return stream.isTTY && env.TERM !== 'dumb' ? liveLine(stream, !env.NO_COLOR) : eventLines(stream)
}

function liveLine(stream: Stream, hasColour: boolean): Progress {
  let shown = ''
  return {
    show(record, plan) {
      const { reason } = record.state
      const label = labelOf(reason)
      const state = hasColour ? styleText(COLOURS[TRAITS[reason].tone], label, { validateStream: false }) : label
      const line = [state, ...factsOf(record), todoOf(plan)].filter(Boolean).join(' | ')
      if (line !== shown) stream.write(ERASE_LINE + unwrapped(line))
      shown = line
    },
    end: () => void stream.write(ERASE_LINE),
  }
}

/** Of what happened before the first look, only the last is told. */
function eventLines(stream: Stream): Progress {
  let last: TimelineEntry | undefined
  return {
    show(record, plan) {
      const { timeline } = record
      for (const { time, code, cause } of timeline.slice(last ? timeline.lastIndexOf(last) + 1 : -1)) {
        const what = isReason(code) ? labelOf(code) : HAPPENING_WORDS.en[code]
        const parts = [what, cause && words.causes[cause].label, ...factsOf(record), code === 'turn' && todoOf(plan)]
        stream.write(`${formatDate(time, 'en', 'clockWithSeconds')} ${parts.filter(Boolean).join(' | ')}\n`)
      }
      last = timeline.at(-1)
    },
    end: () => undefined,
  }
}

function labelOf(reason: Reason): string {
  const { label } = words.reasons[reason]
  return TRAITS[reason].needsPerson ? `Needs you: ${label}` : label
}

function factsOf({ todos, account }: GoalRecord): (string | undefined)[] {
  const deadline = account?.budget.deadline
  return [
    todos && `${todos.done}/${todos.total} todos`,
    account && (moneySpent(account, words) || words.tokens(formatTokens(account.spend.tokens))),
    deadline === undefined ? undefined : `${formatSpan(deadline - Date.now(), 'en')} left`,
  ]
}

function todoOf(plan: Goal['plan']): string | undefined {
  const todo = plan && nextTodo({ ...plan, check: undefined }, Date.now())
  return todo && oneLine(todo.text, MAX_TITLE_CHARS)
}

// The two kinds of goal, as the Driver sees them: what holds a turn beside LoopX's admission, and what a turn says.
import { heartbeatText } from '../../platform/loopx/heartbeat.ts'
import { nextTodo } from '../../platform/loopx/plan.ts'
import type { GoalReader } from '../../platform/loopx/reader.ts'
import { isShortWay } from '../../platform/loopx/short-way.ts'
import type { Admitted, Pair } from '../../platform/loopx/types.ts'
import type { Entry } from '../../turns/journal.ts'
import type { Hold, Subject } from '../../turns/proposals.ts'
import { describeDecision, describeGoal, shortTurnText } from './short-text.ts'

const AFTER_A_PAUSE =
  'The goal was paused, so LoopX may not have recorded the last turn. Look at what is already done, and record that without doing it again.'

export interface TurnSource {
  /** Why no turn should run, though LoopX admits one. */
  obstacle: Hold | undefined
  /** Changes when an earlier text has gone stale. */
  revision: string
  write(turnId: string, admission: Admitted): Promise<string>
  /** The goal in a few lines, for a turn that LoopX has no text for. */
  opening: string
  proposedCheck: string | undefined
}

export async function turnSource(
  subject: Subject,
  reader: GoalReader,
  pair: Pair,
  signal: AbortSignal,
): Promise<TurnSource> {
  const source = isShortWay(pair)
    ? await shortWay(subject, reader, pair)
    : await loopxWay(subject, reader, pair, signal)
  if (!pausedSinceUnrecordedTurn(subject)) return source
  return { ...source, write: async (...turn) => `${AFTER_A_PAUSE}\n\n${await source.write(...turn)}` }
}

async function shortWay(subject: Subject, reader: GoalReader, pair: Pair): Promise<TurnSource> {
  const plan = await reader.plan(pair)
  const todo = nextTodo(plan, Date.now())
  const said = saidSinceRequest(subject)
  return {
    obstacle: plan.questions.some(({ open }) => open) ? { reason: 'needs_gate' } : undefined,
    revision: JSON.stringify([todo, plan]),
    opening: describeGoal({ plan, said }).join('\n'),
    proposedCheck: plan.check,
    write: async (turnId, { review }) => shortTurnText({ goalId: pair.goalId, turnId, plan, todo, review, said }),
  }
}

async function loopxWay(subject: Subject, reader: GoalReader, pair: Pair, signal: AbortSignal): Promise<TurnSource> {
  const cured = async (): Promise<boolean> => !(await reader.folderProblem(pair))
  return {
    obstacle: (await cured()) ? undefined : { reason: 'folder_refused', changed: cured },
    revision: '',
    opening: describeGoal({ said: saidSinceRequest(subject) }).join('\n'),
    proposedCheck: undefined,
    async write(turnId) {
      // LoopX's own text does not carry an answer that was given in the page.
      const questions = sinceLastTurn(subject).includes('answered') ? (await reader.plan(pair)).questions : []
      const decided = questions.filter(({ answer }) => answer).map(describeDecision)
      return [...decided, await heartbeatText({ ...reader.project, signal }, pair, turnId)].join('\n\n')
    },
  }
}

function saidSinceRequest({ history, journal }: Subject): string[] {
  const requestSeq = journal.goal?.request?.seq ?? Number.POSITIVE_INFINITY
  return history.said.filter(({ seq }) => seq >= requestSeq).map(({ text }) => text)
}

function sinceLastTurn({ journal: { entries } }: Subject): Entry['code'][] {
  const lastTurn = entries.findLastIndex(({ code }) => code === 'turn' || code === 'resumed')
  return entries.slice(lastTurn + 1).map(({ code }) => code)
}

function pausedSinceUnrecordedTurn(subject: Subject): boolean {
  const codes = sinceLastTurn(subject)
  return codes.length < subject.journal.entries.length && codes.includes('paused') && !codes.includes('todo_done')
}

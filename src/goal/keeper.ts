// Keeps each goal's record up to date, for the report, the list of goals and the alerts.
import { randomUUID } from 'node:crypto'
import { EventEmitter } from 'node:events'
import { guarded } from '../platform/host/row.ts'
import { sharedService } from '../platform/host/shared-service.ts'
import type { Context } from '../platform/host/types.ts'
import { createRuntime } from '../platform/runtime/index.ts'
import type { Runtime } from '../platform/runtime/types.ts'
import type { Conversation } from '../turns/conversation.ts'
import { type Gate, sharedGate } from '../turns/gate.ts'
import { type GoalAccounts, goalAccounts } from '../turns/goal-account.ts'
import { goalStatus, inGoalTurn, isGoalUnderWay } from '../turns/goal-span.ts'
import type { GoalPointer } from '../turns/journal-file.ts'
import { Persistence } from '../turns/persist.ts'
import type { GoalRecord, TimelineEntry } from '../wire/report/goal-record.ts'
import { readAllRecords, readLastRecord, writeRecord } from './files.ts'
import { GoalTexts } from './texts.ts'
import { countTime, nextState, stateAtRest, withEntry, withTurn } from './update.ts'

/** It outlives a reload of the rows, which is no restart. */
const WRITER = Symbol.for('dsh-loopx-plugin.record-writer')

interface Kept {
  record: GoalRecord | undefined
  texts: GoalTexts
  persistence: Persistence
}

/** The one keeper of this DSH, shared by every row that asks for it. */
export function sharedGoalRecords(ctx: Context): GoalRecords {
  const gate = sharedGate(ctx)
  return sharedService(
    ctx,
    'loopxGoalRecords',
    (root) => new GoalRecords(gate, createRuntime(), () => goalAccounts(root)),
  )
}

export class GoalRecords {
  readonly #gate: Gate
  readonly #runtime: Runtime
  readonly #accounts: () => GoalAccounts | undefined
  readonly #kept = new Map<Conversation, Kept>()
  readonly #events = new EventEmitter()
  readonly #unsubscribe: (() => void)[]

  constructor(gate: Gate, runtime: Runtime, accounts: () => GoalAccounts | undefined) {
    this.#gate = gate
    this.#runtime = runtime
    this.#accounts = accounts
    const update = (conversation: Conversation): unknown => this.#update(conversation)
    this.#unsubscribe = [
      gate.on('stateChanged', update),
      gate.on('stepEnded', update),
      gate.on('recorded', (conversation, { time, code }) => {
        const { reason, cause } = conversation.status
        this.#update(conversation, { time, code, cause: code === reason ? cause : undefined })
      }),
      gate.on('closed', (conversation) => this.#forget(conversation)),
    ]
  }

  /** The conversation's present or last goal, as it stands now. It wakes nobody. */
  of(sessionId: string): GoalRecord | undefined {
    const conversation = this.#gate.get(sessionId)
    if (conversation && !conversation.ownership.isLost())
      return this.#current(conversation, this.#keptFor(conversation))
    const stored = readLastRecord(sessionId)
    return stored && this.#atRest(stored)
  }

  /** The same, once its objective and its check have been redacted. */
  async complete(sessionId: string): Promise<GoalRecord | undefined> {
    this.of(sessionId)
    const conversation = this.#gate.get(sessionId)
    if (conversation) await this.#kept.get(conversation)?.texts.settled()
    return this.of(sessionId)
  }

  /** Each conversation's present or last goal, the newest first. */
  async all(): Promise<GoalRecord[]> {
    const latest = Map.groupBy(await readAllRecords(), ({ sessionId }) => sessionId)
    return [...latest].flatMap(
      ([id, [stored]]) => (this.#gate.get(id) ? this.of(id) : stored && this.#atRest(stored)) ?? [],
    )
  }

  /** Hears of each record that this DSH has just saved. Returns the way to stop listening. */
  onChange(listener: (record: GoalRecord) => unknown): () => void {
    const safe = guarded('Following a goal', listener)
    this.#events.on('change', safe)
    return () => this.#events.off('change', safe)
  }

  close(): void {
    for (const unsubscribe of this.#unsubscribe) unsubscribe()
    for (const conversation of this.#kept.keys()) this.#forget(conversation)
  }

  #atRest(record: GoalRecord): GoalRecord {
    return { ...record, state: stateAtRest(record, this.#gate.records.heldByLiveOther(record.sessionId)) }
  }

  #forget(conversation: Conversation): void {
    this.#kept.get(conversation)?.persistence.cancel()
    this.#kept.get(conversation)?.texts.close()
    this.#kept.delete(conversation)
  }

  #keptFor(conversation: Conversation): Kept {
    const redacted = guarded("Keeping a goal's record", () => this.#update(conversation))
    const kept = this.#kept.get(conversation) ?? {
      record: readLastRecord(conversation.id),
      texts: new GoalTexts(this.#runtime, redacted),
      persistence: new Persistence("keep the goal's record"),
    }
    this.#kept.set(conversation, kept)
    return kept
  }

  #update(conversation: Conversation, entry?: TimelineEntry): void {
    const hadGoal = conversation.journal.goal || conversation.history.activated
    if (!hadGoal || conversation.ownership.isLost()) return
    const kept = this.#keptFor(conversation)
    const current = this.#current(conversation, kept)
    if (!current) return
    const record = entry && belongsToGoal(conversation, current, entry) ? withEntry(current, entry) : current
    const isNews = !kept.record || newsIn(record) !== newsIn(kept.record)
    kept.record = record
    if (!isNews) return
    kept.persistence.attempt(() => writeRecord(record))
    this.#events.emit('change', record)
  }

  #current(conversation: Conversation, kept: Kept): GoalRecord | undefined {
    const { journal, history } = conversation
    const { goal, marks } = journal
    const now = Date.now()
    const isKnown = !goal || kept.record?.goalSeq === (goal.request?.seq ?? 0)
    const before = isKnown ? kept.record : begin(conversation, goal, now)
    if (!before) return undefined
    const record = countTime(before, writer(), now)
    // LoopX no longer binds it here, so the rest is as it was last seen.
    if (!goal) return { ...record, state: nextState(record.state, { reason: endOf(record, conversation) }, now) }

    const account = this.#accounts()?.forRecord(conversation)
    const { objective, command } = kept.texts.of(goal, account?.check?.command, record)
    const turn = inGoalTurn(conversation) && isGoalUnderWay(conversation) ? history.open : undefined
    return {
      ...record,
      goalId: goal.goalId,
      agentId: goal.agentId,
      objective,
      state: nextState(record.state, goalStatus(conversation), now),
      todos: marks.progress ? { done: marks.progress.done, total: marks.progress.total } : record.todos,
      account: account ? { ...account, check: account.check && { ...account.check, command } } : record.account,
      turns: turn ? withTurn(record, turn.start.time, history.latest.time) : record.turns,
    }
  }
}

function writer(): string {
  const global = globalThis as { [WRITER]?: string }
  global[WRITER] ??= randomUUID()
  return global[WRITER]
}

/** The clock alone is no news. */
const newsIn = ({ time: _, ...rest }: GoalRecord): string => JSON.stringify(rest)

/** A goal is first seen when the turn that set it up is over, or in a conversation of an earlier release. */
function begin({ id, cwd, journal, history, status }: Conversation, goal: GoalPointer, now: number): GoalRecord {
  const { seq, time: startedAt } = goal.request ?? { seq: 0, time: now }
  const { last } = history
  const setUp = last?.start.seq === seq ? [{ from: last.start.time, to: last.end.time }] : []
  return {
    version: 1,
    sessionId: id,
    goalSeq: seq,
    goalId: goal.goalId,
    agentId: goal.agentId,
    project: cwd,
    goalFolder: goal.cwd,
    startedAt,
    state: { reason: status.reason, since: now },
    time: { workedMs: setUp.reduce((sum, { from, to }) => sum + to - from, 0), waitedMs: 0, countedUntil: now },
    turns: setUp,
    timeline: journal.entries.filter(({ time }) => time >= startedAt).map(({ time, code }) => ({ time, code })),
    writer: writer(),
  }
}

function endOf({ state, goalId }: GoalRecord, { journal }: Conversation): 'done' | 'cancelled' | 'no_goal' {
  if (state.reason === 'done' || state.reason === 'cancelled') return state.reason
  return journal.marks.cancelled?.goalId === goalId ? 'cancelled' : 'no_goal'
}

/** What happens in a chat after the goal's end, or during its Pause, is not the goal's history. */
function belongsToGoal(
  conversation: Conversation,
  { state, timeline }: GoalRecord,
  { time, code }: TimelineEntry,
): boolean {
  const last = timeline.at(-1)
  if (last?.time === time && last.code === code) return false
  if (isGoalUnderWay(conversation)) return true
  return code === state.reason ? code !== last?.code : ['started', 'answered', 'undone'].includes(code)
}

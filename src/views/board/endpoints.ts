import type { GoalRecords } from '../../goal/keeper.ts'
import { readQuestion } from '../../goal/question.ts'
import { isArchived, liveAgent, wakeAgent } from '../../platform/host/loop/agents.ts'
import type { Context } from '../../platform/host/types.ts'
import { type Endpoint, endpoint } from '../../platform/host/web/channel.ts'
import { setQuota } from '../../platform/loopx/quota.ts'
import type { GoalReader, GoalReaders } from '../../platform/loopx/reader.ts'
import type { Runtime } from '../../platform/runtime/types.ts'
import { sha256 } from '../../platform/system/hash.ts'
import type { Conversation } from '../../turns/conversation.ts'
import type { Gate } from '../../turns/gate.ts'
import { goalAccounts } from '../../turns/goal-account.ts'
import { goalUndo } from '../../turns/goal-undo.ts'
import { CALLS, type CallName, type FollowedName, type ReplyOf, type RequestOf } from '../../wire/board/wire.ts'
import { Actions, STALE } from './actions.ts'
import { answerGate } from './answer.ts'
import { readDiff } from './diff.ts'
import { GoalList } from './list.ts'
import { LiveReports } from './reports.ts'

export interface BoardWiring {
  gate: Gate
  readers: GoalReaders
  runtime: Runtime
  records: GoalRecords
  cancelGoal(conversation: Conversation, reader: GoalReader): Promise<string>
}

type Handlers<Names extends CallName> = { [Name in Names]: (request: RequestOf<Name>) => Promise<ReplyOf<Name>> }

const DRIVER_OFF = { refused: 'driver_off' } as const
const APPLIED = { value: null }
/** They move with the clock alone, which is no news. */
const CLOCK_FIELDS = ['countedUntil', 'waitedMs', 'workedMs']

export function boardEndpoints(ctx: Context, wiring: BoardWiring): Record<CallName, Endpoint> {
  const handlers: Handlers<CallName> = { ...readings(ctx, wiring), ...actions(ctx, wiring) }
  const endpoints = Object.entries(CALLS).map(([name, [request, reply]]): [string, Endpoint] => [
    name,
    endpoint(request, reply, handlers[name as CallName] as (request: unknown) => Promise<never>),
  ])
  return Object.fromEntries(endpoints) as Record<CallName, Endpoint>
}

function readings(ctx: Context, { gate, readers, runtime, records }: BoardWiring): Handlers<FollowedName> {
  const list = new GoalList(gate, records, (id) => isArchived(ctx, id))
  const reports = new LiveReports(runtime)
  return {
    list: async ({ cursor }) => ifNew(await list.read(), cursor),
    async report({ sessionId, cursor }) {
      const record = records.of(sessionId)
      const live = gate.get(sessionId)
      const reader = live?.journal.goal && readers.of(live)
      const isThere = reader?.project.cwd === record?.goalFolder
      return ifNew(record ? await reports.of(record, isThere ? reader : undefined) : null, cursor)
    },
    async question({ sessionId, cursor }) {
      const live = gate.get(sessionId)
      return ifNew((live && (await readQuestion(live, readers.of(live), runtime))) ?? null, cursor)
    },
  }
}

function ifNew<T>(value: T, known: string | undefined): { cursor: string; value?: T } {
  const news = JSON.stringify(value, (field, part) => (CLOCK_FIELDS.includes(field) ? undefined : part))
  const cursor = sha256(news).slice(0, 16)
  return cursor === known ? { cursor } : { cursor, value }
}

function actions(ctx: Context, wiring: BoardWiring): Handlers<Exclude<CallName, FollowedName>> {
  const { gate, readers, runtime, records, cancelGoal } = wiring
  const act = new Actions(gate, records)
  return {
    diff: (request) =>
      act.onRecord(request, async (record) => ({ value: await readDiff(record, request.path, runtime) })),
    wake: (request) =>
      act.onRecord(request, async ({ sessionId }) => {
        // Two DSH processes that write one log destroy it.
        if (gate.records.heldByLiveOther(sessionId)) return STALE
        if (!liveAgent(ctx, sessionId)) await wakeAgent(ctx, sessionId)
        return APPLIED
      }),
    answer: (request) =>
      act.onGoal(request, async (live) => ((await answerGate(live, readers.of(live), request)) ? APPLIED : STALE)),
    raiseQuota: (request) =>
      act.onGoal(request, async (live) => {
        const raised = live.status.quota?.raised
        if (raised?.allowed !== request.allowed) return STALE
        await setQuota({ ...readers.of(live).project, urgent: true }, request.goalId, raised.compute)
        live.decideSoon()
        return APPLIED
      }),
    setTerm: (request) =>
      act.onGoal(request, async ({ id }) => {
        const accounts = goalAccounts(ctx)
        if (!accounts) return DRIVER_OFF
        // The answer's later lines repeat the check as it was typed, secrets and all.
        const [headline = ''] = accounts.set(request.term, id, request.typed.trim()).split('\n')
        return { value: headline }
      }),
    cancel: (request) => act.onGoal(request, async (live) => ({ value: await cancelGoal(live, readers.of(live)) })),
    previewUndo: (request) =>
      act.onGoal(request, async (live) => {
        const undo = goalUndo(ctx)
        return undo ? { value: await undo.preview(live, request.target) } : DRIVER_OFF
      }),
    undo: (request) =>
      act.onGoal(request, async (live) => {
        const undo = goalUndo(ctx)
        return undo ? { value: await undo.confirm(live, request.token) } : DRIVER_OFF
      }),
  }
}

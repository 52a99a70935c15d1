import { waitsForFolder } from '../../goal/goal.ts'
import type { GoalKeeper } from '../../goal/keeper.ts'
import { readQuestion } from '../../goal/question.ts'
import type { Goals } from '../../goal/service.ts'
import { accessOf, workspaceFolders } from '../../platform/host/conversations.ts'
import { isArchived } from '../../platform/host/profile.ts'
import type { Context } from '../../platform/host/types.ts'
import { type Endpoint, endpoint } from '../../platform/host/web/channel.ts'
import { setQuota } from '../../platform/loopx/admission.ts'
import { sha256 } from '../../platform/system/hash.ts'
import { personLanguage } from '../../platform/system/language.ts'
import type { CallName, FollowedName, Refusal, ReplyOf, RequestOf, ShownGoal } from '../../wire/board/wire.ts'
import { CALLS } from '../../wire/board/wire.ts'
import { neverBegan } from '../../wire/branches/branch.ts'
import { BRANCH_WORDS } from '../../wire/branches/words.ts'
import { asFailure, Failure, failureLine } from '../../wire/failure.ts'
import type { GoalRecord } from '../../wire/report/report.ts'
import { listGoals, liveReports, readOutput } from './readings.ts'

type Handlers<Names extends CallName> = { [Name in Names]: (request: RequestOf<Name>) => Promise<ReplyOf<Name>> }
type QueueName = 'queueChoices' | 'enqueue' | 'editQueued' | 'moveQueued' | 'moveToBranch' | 'discard'
type Guards = ReturnType<typeof guardedActions>

const DRIVER_OFF = { refused: 'driver_off' } as const
const APPLIED = { value: null }
/** They move with the clock alone, which is no news. */
const CLOCK_FIELDS = ['countedUntil', 'waitedMs', 'workedMs']

const diffs = () => import('./diff/index.ts')

export function boardEndpoints(ctx: Context, goals: Goals): Record<CallName, Endpoint> {
  const act = guardedActions(goals)
  const handlers: Handlers<CallName> = {
    ...readings(ctx, goals),
    ...actions(goals, act),
    ...queueActions(ctx, goals, act),
  }
  const endpoints = Object.entries(CALLS).map(([name, [request, reply]]): [string, Endpoint] => [
    name,
    endpoint(request, reply, handlers[name as CallName] as (request: unknown) => Promise<never>),
  ])
  return Object.fromEntries(endpoints) as Record<CallName, Endpoint>
}

function readings(ctx: Context, goals: Goals): Handlers<FollowedName> {
  const reportOf = liveReports(goals.runtime)
  return {
    async list({ cursor }) {
      const listed = listGoals(await goals.all(), (id) => isArchived(ctx, id))
      return ifNew(listed, cursor)
    },
    async report({ sessionId, goalSeq, cursor }) {
      const record = await goals.record(sessionId, goalSeq)
      const keeper = goals.keeperOf(sessionId)
      const isThere = keeper?.goal?.seq === record?.goalSeq && keeper?.reader.project.cwd === record?.goalFolder
      return ifNew(record ? await reportOf(record, isThere ? keeper?.reader : undefined) : null, cursor)
    },
    async question({ sessionId, cursor }) {
      const keeper = goals.keeperOf(sessionId)
      return ifNew((keeper && (await readQuestion(keeper, goals.runtime))) ?? null, cursor)
    },
  }
}

function ifNew<T>(value: T, known: string | undefined): { cursor: string; value?: T } {
  const news = JSON.stringify(value, (field, part) => (CLOCK_FIELDS.includes(field) ? undefined : part))
  const cursor = sha256(news).slice(0, 16)
  return cursor === known ? { cursor } : { cursor, value }
}

function actions(goals: Goals, act: Guards): Handlers<Exclude<CallName, FollowedName | QueueName>> {
  /** The list offers these for a conversation that is asleep. They do not run alone, so none holds up a Cancel. */
  const onceAwake = <T>(shown: ShownGoal, then: (record: GoalRecord) => Promise<T>): Promise<Result<T>> =>
    act.onRecord(shown, async (record) => {
      if (neverBegan(record, record.turns.length) || !(await goals.wake(record.sessionId))) return STALE
      return { value: await then(record) }
    })
  return {
    fileTraits: (request) =>
      act.onRecord(request, async (record) => ({ value: await (await diffs()).readFileTraits(record, goals.runtime) })),
    diff: ({ path, maxLines, whole, ...shown }) =>
      act.onRecord(shown, async (record) => ({
        value: await (await diffs()).readDiff(record, path, { maxLines, whole }, goals.runtime),
      })),
    output: (request) => act.onRecord(request, async (record) => ({ value: await readOutput(record, request.run) })),
    wake: (request) => onceAwake(request, async () => null),
    recheck: (request) => onceAwake(request, ({ sessionId, goalSeq }) => goals.recheck(sessionId, goalSeq)),
    accept: (request) =>
      onceAwake(request, ({ sessionId, goalSeq }) => goals.accept(sessionId, goalSeq, request.resolves)),
    answer: (request) =>
      act.onPresentGoal(request, async () => ((await goals.answer(request.sessionId, request)) ? APPLIED : STALE)),
    raiseQuota: (request) =>
      act.onPresentGoal(request, async ({ conversation, reader }) => {
        const raised = conversation.status.quota?.raised
        if (raised?.allowed !== request.allowed) return STALE
        await setQuota({ ...reader.project, urgent: true }, request.goalId, raised.compute)
        conversation.decideSoon()
        return APPLIED
      }),
    raiseBudget: ({ reached, ...shown }) =>
      act.onPresentGoal(shown, async () => {
        if (!goals.driver) return DRIVER_OFF
        return (await goals.raiseBudget(shown.sessionId, reached)) ? APPLIED : STALE
      }),
    setTerm: ({ term, typed, ...shown }) =>
      act.onPresentGoal(shown, async () => {
        if (!goals.driver) return DRIVER_OFF
        const reply = await goals[term === 'check' ? 'setCheck' : 'setBudget'](shown.sessionId, typed.trim())
        // Its later lines repeat the check as it was typed, secrets and all.
        return { value: reply.split('\n')[0] ?? '' }
      }),
    cancel: (request) => act.onPresentGoal(request, async () => ({ value: await goals.cancel(request.sessionId) })),
    previewUndo: (request) =>
      act.onGoal(request, async (keeper, goalSeq) =>
        goals.driver ? { value: await goals.driver.undo.preview(keeper, request.target, goalSeq) } : DRIVER_OFF,
      ),
    undo: (request) =>
      act.onGoal(request, async (keeper) =>
        goals.driver ? { value: await goals.driver.undo.confirm(keeper, request.token) } : DRIVER_OFF,
      ),
  }
}

/** None of these opens or wakes a conversation. */
function queueActions(ctx: Context, goals: Goals, act: Guards): Handlers<QueueName> {
  return {
    async queueChoices() {
      const { route, permissions } = accessOf(ctx)
      return { value: { folders: workspaceFolders(ctx), model: route?.model, permissions } }
    },
    async enqueue({ folder, task, ...typed }) {
      if (!workspaceFolders(ctx).includes(folder))
        return refusalFor(new Failure('usage', ...BRANCH_WORDS[personLanguage()].refusals.notAProject))
      const desk = await goals.queue()
      return desk.add({ folder, task, typed }).then(({ lines }) => ({ value: lines.join('\n') }), refusalFor)
    },
    editQueued: ({ task, check, budget, setup, ...shown }) =>
      act.onRecord(shown, async ({ sessionId }) => {
        await (await goals.queue()).edit(sessionId, { task, check, budget, setup })
        return APPLIED
      }),
    moveQueued: ({ by, ...shown }) =>
      act.onRecord(shown, async ({ sessionId }) => {
        await (await goals.queue()).move(sessionId, by)
        return APPLIED
      }),
    moveToBranch: (request) =>
      act.onPresentGoal(request, async (keeper) => {
        const desk = await goals.queue()
        return waitsForFolder(keeper.goal) ? { value: (await desk.addFrom(keeper, '')).lines.join('\n') } : STALE
      }),
    discard: ({ onlyIfQueued, ...shown }) =>
      act.onRecord(shown, async ({ sessionId, goalSeq, phase }) => {
        const isPresent = (await goals.goalOf(sessionId))?.seq === goalSeq
        const hasMovedOn = !isPresent || (onlyIfQueued && phase !== 'queued')
        if (hasMovedOn || goals.isElsewhere(sessionId)) return STALE
        return { value: await goals.discard(sessionId) }
      }),
  }
}

// Each action of the page runs alone, and only on the goal that was shown.

export type Result<T> = { value: T } | { refused: Refusal }

const STALE = { refused: 'stale' } as const

const refusalFor = (error: unknown): Result<never> => ({
  refused: { line: failureLine(asFailure(error), personLanguage()) },
})

export function guardedActions(goals: Pick<Goals, 'record' | 'keeperOf'>) {
  const underWay = new Set<string>()

  /** For what needs no live conversation. A failure becomes its line. */
  async function onRecord<T>(shown: ShownGoal, act: (record: GoalRecord) => Promise<Result<T>>): Promise<Result<T>> {
    const record = await goals.record(shown.sessionId, shown.goalSeq)
    if (record?.goalId !== shown.goalId) return STALE
    return act(record).catch(refusalFor)
  }

  /** For what can be done to an earlier goal of an open conversation too. */
  function onGoal<T>(
    shown: ShownGoal,
    act: (keeper: GoalKeeper, goalSeq: number) => Promise<Result<T>>,
  ): Promise<Result<T>> {
    return onRecord(shown, async ({ sessionId, goalSeq }) => {
      const keeper = goals.keeperOf(sessionId)
      if (!keeper || keeper.conversation.ownership.isLost()) return STALE
      if (underWay.has(sessionId)) return { refused: 'busy' }
      underWay.add(sessionId)
      return act(keeper, goalSeq).finally(() => underWay.delete(sessionId))
    })
  }

  function onPresentGoal<T>(shown: ShownGoal, act: (keeper: GoalKeeper) => Promise<Result<T>>): Promise<Result<T>> {
    return onGoal(shown, async (keeper, goalSeq) => (keeper.goal?.seq === goalSeq ? act(keeper) : STALE))
  }

  return { onRecord, onGoal, onPresentGoal }
}

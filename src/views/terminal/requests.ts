// Carries out what a terminal asks, with the functions of the goal service that the page and the commands call.
import { unlinkSync } from 'node:fs'
import type { Goal } from '../../goal/goal.ts'
import type { GoalKeeper } from '../../goal/keeper.ts'
import type { TypedTerms } from '../../goal/queued.ts'
import { idsOf } from '../../goal/record.ts'
import type { Goals } from '../../goal/service.ts'
import { offered } from '../../goal/sign-off.ts'
import { flushLog } from '../../platform/host/conversations.ts'
import type { Context } from '../../platform/host/types.ts'
import { parseJson, readTextSync, replacePrivateFileSync } from '../../platform/system/files.ts'
import { personLanguage } from '../../platform/system/language.ts'
import { isNobodyThere, replyFileOf } from '../../turns/mail.ts'
import { runOfThisDsh } from '../../turns/runs.ts'
import { ALERTS, type Alerts } from '../../wire/alerts/target.ts'
import { neverBegan } from '../../wire/branches/branch.ts'
import { asFailure, Failure } from '../../wire/failure.ts'
import type { ActionOutcome } from '../../wire/goalbar/wire.ts'
import { type Refusal, translated } from '../../wire/language.ts'
import { isAtRest, TRAITS } from '../../wire/reasons/table.ts'
import type { Reply, RequestOf, RequestVerb, ValueOf } from '../../wire/terminal/wire.ts'
import { Request } from '../../wire/terminal/wire.ts'

const en = {
  started: 'The goal is started.',
  running: 'The goal is running already.',
  queued: 'The goal is queued.',
  ended: 'The goal has ended, so nothing was changed.',
  paused: 'The goal is paused: no new turn starts.',
  answered: 'Your answer is recorded.',
  unknown: ['The running DSH does not know this request.', 'Use the same release in both, and restart DSH.'] as Refusal,
  stale: ['The goal or its question has changed, so nothing was done.', 'See dsh-loopx report.'] as Refusal,
  notBegun: ['The goal has not begun, so nothing was done.', 'dsh-loopx cancel ends it.'] as Refusal,
  failed: (outcome: string): Refusal => [`LoopX was not told (${outcome}).`, 'Try again, or run dsh-loopx doctor.'],
}

const WORDS = translated(en, {
  started: '目标已启动。',
  running: '目标已在运行。',
  queued: '目标已排队。',
  ended: '目标已经结束，未作更改。',
  paused: '目标已暂停，不会开始新的轮次。',
  answered: '你的回答已记录。',
  unknown: ['正在运行的 DSH 不认识此请求。', '请让两边使用同一版本，并重启 DSH。'],
  stale: ['目标或其问题已经变化，未执行任何操作。', '请查看 dsh-loopx report。'],
  notBegun: ['目标尚未开始，未执行任何操作。', 'dsh-loopx cancel 可结束它。'],
  failed: (outcome) => [`未能通知 LoopX（${outcome}）。`, '请重试，或运行 dsh-loopx doctor。'],
})

const words = (): typeof en => WORDS[personLanguage()]
const hasBegun = (goal: Goal): boolean => !neverBegan(goal, goal.turns.length)
const stale = (): Failure => new Failure('request_refused', ...words().stale)

/** Whoever removes a request has it, be that this DSH or its sender. So it is never carried out twice, or too late. */
export async function answer(
  ctx: Context,
  goals: Goals,
  { owner, file }: { owner: string; file: string },
): Promise<void> {
  const text = readTextSync(file)
  try {
    unlinkSync(file)
  } catch {
    return
  }
  if (!goals.gate.records.isAlive(owner)) return
  replacePrivateFileSync(replyFileOf(file), JSON.stringify(await replyTo(ctx, goals, parseJson(Request, text))))
}

async function replyTo(ctx: Context, goals: Goals, request: Request | undefined): Promise<Reply> {
  try {
    if (!request) throw new Failure('request_refused', ...words().unknown)
    const handle = handlers(ctx, goals)[request.verb] as (request: Request) => Promise<unknown>
    return { value: await handle(request) }
  } catch (error) {
    const failure = asFailure(error)
    const hint = failure.hintFor({ retry: 'dsh-loopx init', offerWheelhouse: true })
    return { failure: { code: failure.code, message: failure.message, hint } }
  }
}

type Handlers = { [Verb in RequestVerb]: (request: RequestOf<Verb>) => Promise<ValueOf<Verb>> }
type Named = Pick<Request, 'sessionId' | 'goalSeq'>

function handlers(ctx: Context, goals: Goals): Handlers {
  const reviewQueue = (): void => offered(goals.driver).reviewQueue()

  /** What acts on a conversation's present goal must not hit a later one. */
  async function present({ sessionId, goalSeq }: Named): Promise<Goal> {
    const goal = await goals.goalOf(sessionId)
    if (goal?.seq === goalSeq && !goals.isElsewhere(sessionId)) return goal
    throw stale()
  }

  async function awake({ sessionId }: Named): Promise<GoalKeeper> {
    if (!(await goals.goalsOf(sessionId)).some(hasBegun)) throw new Failure('goal_not_begun', ...words().notBegun)
    if (!(await goals.wake(sessionId))) throw stale()
    return (await goals.reach(sessionId)).keeper
  }

  return {
    async add({ sessionId, task, folder, typed, alone }) {
      const { goal, lines } = await (await goals.queue()).add({ sessionId, task, folder, typed, alone })
      return { goalId: goal.id, lines }
    },
    async reviewQueue() {
      reviewQueue()
      return ''
    },
    isOpen: async ({ sessionId }) => goals.keeperOf(sessionId)?.conversation.ownership.isLost() === false,
    isAtRest: (request) => confirmRest(ctx, goals, request),
    async start({ typed, ...named }) {
      const goal = await present(named)
      if (goal.ended && TRAITS[goal.state.reason].offersStart === 'no') return words().ended
      if (goal.state.reason === 'preparing' && Object.keys(typed).length === 0) return words().running
      if (goal.phase === 'queued') {
        await (await goals.queue()).edit(goal.sessionId, typed)
        reviewQueue()
        return words().queued
      }
      await awake(named)
      await setTerms(goals, goal.sessionId, typed)
      return isApplied(await goals.start(goal.sessionId, idsOf(goal))) ? words().started : words().running
    },
    async pause(named) {
      const goal = await present(named)
      if (goal.ended) return words().ended
      await awake(named)
      return isApplied(await goals.pause(goal.sessionId, idsOf(goal))) ? words().paused : words().ended
    },
    async cancel(named) {
      if (hasBegun(await present(named))) await awake(named)
      return goals.cancel(named.sessionId)
    },
    async answer(request) {
      await present(request)
      await awake(request)
      if (await goals.answer(request.sessionId, request)) return words().answered
      throw stale()
    },
    recheck: (named) => awake(named).then(() => goals.recheck(named.sessionId, named.goalSeq)),
    accept: (request) => awake(request).then(() => goals.accept(request.sessionId, request.goalSeq, request.resolves)),
    discard: (named) => present(named).then(() => goals.discard(named.sessionId)),
    previewUndo: async (request) =>
      offered(goals.driver).undo.preview(await awake(request), request.target, request.goalSeq),
    undo: async (request) => offered(goals.driver).undo.confirm(await awake(request), request.token),
  }
}

async function setTerms(goals: Goals, sessionId: string, { budget, check, setup }: TypedTerms): Promise<void> {
  if (check) await goals.setCheck(sessionId, check)
  if (setup) await goals.setSetup(sessionId, setup)
  // Last, since a higher one lets the goal go on.
  if (budget) await goals.setBudget(sessionId, budget)
}

function isApplied(outcome: ActionOutcome): boolean {
  if (outcome === 'applied' || outcome === 'not_actionable') return outcome === 'applied'
  throw outcome === 'binding_mismatch' ? stale() : new Failure('request_refused', ...words().failed(outcome))
}

/** The record alone cannot tell: it keeps a goal's last state while the gate decides on the next. */
async function confirmRest(ctx: Context, goals: Goals, { sessionId, goalSeq }: Named): Promise<boolean> {
  const keeper = goals.keeperOf(sessionId)
  if (keeper && keeper.goal?.seq === goalSeq) {
    await goals.completeRecord(sessionId)
    if (!isIdle(keeper, isNobodyThere(goals.gate.records, sessionId))) return false
    await flushLog(ctx, keeper.conversation.agent)
  }
  const record = await goals.record(sessionId, goalSeq)
  // A run's DSH is about to end, and no other may come to send them.
  if (record && runOfThisDsh()) await (ctx.get(ALERTS) as Alerts | undefined)?.sendNow(record)
  return true
}

function isIdle({ status, acting, conversation }: GoalKeeper, isNobody: boolean): boolean {
  const { reason } = conversation.status
  if (conversation.agent.status === 'running') return TRAITS[reason].needsPerson && !isNobody
  return !acting && isAtRest(status.reason) && isAtRest(reason)
}

// The GoalBar's channel. It has no timer of its own, so with no page open it costs nothing.
import type { Goals } from '../../goal/service.ts'
import type { Context } from '../../platform/host/types.ts'
import { endpoint, serveChannel } from '../../platform/host/web/channel.ts'
import { sha256 } from '../../platform/system/hash.ts'
import { notePageLanguage } from '../../platform/system/language.ts'
import type { Action, BarView } from '../../wire/goalbar/wire.ts'
import { ActionReply, ActionRequest, LanguageRequest, ReadRequest, Snapshot } from '../../wire/goalbar/wire.ts'
import { sleep } from '../../wire/waiting.ts'
import { describeBar } from './row.ts'

/** How long a watch is held when nothing changes. */
const LEASE_MS = 10_000
/** How often LoopX's files are compared while any tab watches. */
const CHECK_MS = 1000

export function addGoalBar(ctx: Context, goals: Goals): void {
  const bars = new GoalBars(goals)
  ctx.effect(() => () => bars.close())
  serveChannel(ctx, 'loopx', {
    read: endpoint(ReadRequest, Snapshot, (request, signal) => bars.read(request, signal)),
    language: endpoint(LanguageRequest, LanguageRequest, async (request) => {
      await notePageLanguage(request.language)
      return request
    }),
    start: endpoint(ActionRequest, ActionReply, (request) => bars.act('start', request)),
    pause: endpoint(ActionRequest, ActionReply, (request) => bars.act('pause', request)),
  })
}

/** A stored conversation is never woken from here: another DSH may be writing it, and DSH's page opens it anyway. */
export class GoalBars {
  readonly #goals: Goals
  readonly #waiting = new Set<{ id: string; news: AbortController }>()
  readonly #closed = new AbortController()
  readonly #unsubscribe: (() => void)[]

  constructor(goals: Goals) {
    this.#goals = goals
    this.#unsubscribe = [
      goals.gate.on('stateChanged', ({ id }) => this.#wake(id)),
      goals.onChange(({ sessionId }) => this.#wake(sessionId)),
    ]
  }

  /** The row. With `wait`, not before it differs from `cursor` or the lease has run out. */
  async read({ sessionId, cursor, wait }: ReadRequest, left: AbortSignal): Promise<Snapshot> {
    const signal = AbortSignal.any([left, this.#closed.signal])
    const end = performance.now() + (wait ? LEASE_MS : 0)
    for (;;) {
      const watch = this.#goals.watchOf(sessionId)
      // Only a first read waits for LoopX, so a change of status is never held up behind a process.
      if (cursor && watch?.sight) void watch.refresh(CHECK_MS / 2)
      else await watch?.refresh()
      const snapshot = this.#snapshot(sessionId)
      if (snapshot.cursor !== cursor || signal.aborted || performance.now() >= end) return snapshot
      const waiter = { id: sessionId, news: new AbortController() }
      this.#waiting.add(waiter)
      await sleep(CHECK_MS, AbortSignal.any([signal, waiter.news.signal]))
      this.#waiting.delete(waiter)
    }
  }

  async act(action: Action, { sessionId, ...shown }: ActionRequest): Promise<ActionReply> {
    const goals = this.#goals
    const outcome = goals.keeperOf(sessionId) ? await goals[action](sessionId, shown) : 'session_unavailable'
    return { outcome, snapshot: this.#snapshot(sessionId) }
  }

  close(): void {
    for (const unsubscribe of this.#unsubscribe) unsubscribe()
    this.#closed.abort()
  }

  #snapshot(id: string): Snapshot {
    const live = this.#goals.keeperOf(id) !== undefined
    const row = this.#row(id)
    // The time waited grows by itself, which is no news.
    const news = JSON.stringify([live, row], (key, value) => (key === 'waitedMs' ? undefined : value))
    return { cursor: sha256(news).slice(0, 16), now: Date.now(), live, row }
  }

  #row(id: string): BarView | null {
    const keeper = this.#goals.keeperOf(id)
    if (!keeper) return null
    const { goal, status, acting, conversation } = keeper
    return describeBar({
      ...this.#goals.watchOf(id)?.sight,
      record: goal && this.#goals.recordOf(goal),
      status,
      running: conversation.agent.status === 'running',
      activated: conversation.history.activated,
      acting: acting?.action,
    })
  }

  #wake(id: string): void {
    for (const waiter of this.#waiting) if (waiter.id === id) waiter.news.abort()
  }
}

// Keeps a span open in one goal's checkpoints for as long as anything of the goal runs. What happens outside is the person's.
import type { Place, Series } from '../../platform/git/series.ts'
import type { ToolUse } from '../../platform/host/loop/tool-calls.ts'
import { asFailure, type Failure } from '../../wire/failure.ts'
import { attribute } from './attribution.ts'

const JOB_POLL_MS = 500
/** Trying again would cost every step the same wait. */
const LASTING_FAULTS = ['checkpoint_too_large', 'checkpoint_in_home', 'timed_out', 'output_too_large']
/** DSH does not know of such a process, so it is taken to run until the turn ends. */
const DETACHES = /(?<![&>|])&(?![&>\d])|\b(nohup|setsid|disown|tmux|Start-(Process|Job))\b/

export interface RecordingWiring {
  /** Whether a background job that was started since then still runs. */
  hasJobSince(time: number): boolean
  /** The commits that the goal's verdict rests on. */
  pinned(): string[]
  /** Whether the goal has had a checkpoint, and the way to say that it has. */
  hasBegun(): boolean
  noteBegun(): void
}

export class Recording {
  readonly series: Series
  failure: Failure | undefined
  /** The last turn that called a tool. */
  place: Place | undefined

  readonly #wiring: RecordingWiring
  /** The agents whose tools run, and whatever else holds the span open. */
  readonly #running = new Set<unknown>()
  #span: { place: Place; time: number; uses: ToolUse[] } | undefined
  /** Since when something has run without a break. */
  #activeSince = Number.POSITIVE_INFINITY
  #isApart = false
  #poll: NodeJS.Timeout | undefined
  #last: Promise<unknown> = Promise.resolve()

  constructor(series: Series, wiring: RecordingWiring) {
    this.series = series
    this.#wiring = wiring
  }

  /** Resolves when the turn has its first checkpoint. */
  enterTurn(place: Place): Promise<unknown> {
    if (place.turn === this.place?.turn) return this.#last
    this.place = place
    if (this.#span) return this.#update()
    return this.#then(() => this.#begin(place, () => this.series.mark(place)))
  }

  /** Resolves when the call may run. Its span lasts until `stepEnded` for that agent. */
  toolCalled(agentId: string, use: ToolUse, place = this.place): Promise<unknown> {
    this.place = place
    this.#running.add(agentId)
    if (DETACHES.test(use.command ?? '')) this.#running.add(DETACHES)
    const opened = this.#update()
    this.#span?.uses.push(use)
    return opened
  }

  stepEnded(agentId: string): void {
    if (this.#running.delete(agentId)) this.#update()
  }

  /** A job's span is cut here, so that the turn's changes can be read. */
  turnEnded(agentId: string): Promise<unknown> {
    this.#running.delete(agentId)
    this.#running.delete(DETACHES)
    return this.#update({ cuts: true })
  }

  /** For the goal's own work that is no tool call. It counts to the last turn. */
  async during<T>(job: () => Promise<T>): Promise<T> {
    this.place ??= await this.#lastPlace()
    this.#running.add(job)
    await this.#update()
    try {
      return await job()
    } finally {
      this.#running.delete(job)
      await this.#update()
    }
  }

  /** For what must not pass for the goal's work, even while one of its jobs runs. */
  async apart<T>(job: () => Promise<T>): Promise<T> {
    this.#isApart = true
    await this.#update()
    try {
      return await job()
    } finally {
      this.#isApart = false
      this.#update()
    }
  }

  /** Resolves when no checkpoint is being taken. */
  settled(): Promise<unknown> {
    return this.#last
  }

  /** A goal goes on without checkpoints. */
  async attempt<T>(job: (series: Series) => Promise<T>): Promise<T | undefined> {
    if (this.#hasLastingFault) return undefined
    try {
      return await job(this.series)
    } catch (error) {
      if (!this.series.repository.signal?.aborted) this.failure = asFailure(error)
      return undefined
    }
  }

  get #hasLastingFault(): boolean {
    return LASTING_FAULTS.includes(this.failure?.code ?? '')
  }

  async #lastPlace(): Promise<Place | undefined> {
    const last = (await this.series.list()).findLast(({ side }) => side === 'before')
    return last && { turn: last.turn, followUp: last.followUp }
  }

  #update({ cuts = false } = {}): Promise<unknown> {
    clearTimeout(this.#poll)
    const isUnloaded = this.series.repository.signal?.aborted
    const hasJob = !isUnloaded && this.#wiring.hasJobSince(this.#activeSince)
    const isActive = this.#running.size > 0 || hasJob
    this.#activeSince = isActive ? Math.min(this.#activeSince, Date.now()) : Number.POSITIVE_INFINITY
    const place = isActive && !this.#isApart ? this.place : undefined
    // What goes on running may write between two looks at the files, so one look serves both spans.
    const isSeamless = this.#span !== undefined
    if (cuts || this.#span?.place.turn !== place?.turn) this.#close()
    if (place && !this.#span) this.#open(place, isSeamless)
    if (hasJob) this.#poll = setTimeout(() => this.#update(), JOB_POLL_MS).unref()
    return this.#last
  }

  #open(place: Place, isSeamless: boolean): void {
    const span = { place, time: 0, uses: [] }
    this.#span = span
    this.#then(async () => {
      await this.#begin(place, () => this.series.open(place, isSeamless))
      span.time = Date.now()
    })
  }

  /** A span that could not be begun is listed as lost, unless the goal has no checkpoints at all and will get none. */
  async #begin(place: Place, take: () => Promise<void>): Promise<void> {
    const { series } = this
    const noteLoss = (where: Place): Promise<unknown> => series.noteLoss(where).catch(() => undefined)
    // Somebody has removed them, and the next one must not pass for the goal's start.
    if (this.#wiring.hasBegun() && !series.exists()) await noteLoss({ turn: -1 })
    if (await this.attempt(() => take().then(() => true))) {
      this.failure = undefined
      return this.#wiring.noteBegun()
    }
    const getsNone = this.#hasLastingFault || this.failure?.code === 'git_missing'
    if (!series.repository.signal?.aborted && (series.exists() || !getsNone)) await noteLoss(place)
  }

  #close(): void {
    const span = this.#span
    if (!span) return
    this.#span = undefined
    const endedAt = Date.now()
    this.#then(() =>
      this.attempt(async (series) => {
        const hasChanged = await series.close((happened) => attribute(happened, { ...span, ms: endedAt - span.time }))
        if (hasChanged) await series.trim(this.#wiring.pinned())
      }),
    )
  }

  #then(job: () => Promise<unknown>): Promise<unknown> {
    this.#last = this.#last.then(job).catch(() => undefined)
    return this.#last
  }
}

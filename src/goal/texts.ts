// The two texts in a goal's record. Redacting starts Python, so each is redacted once, off the turn's path.
import { splitObjective } from '../platform/loopx/short-way.ts'
import { readStateFile } from '../platform/loopx/state-file.ts'
import { redactAll } from '../platform/runtime/redact.ts'
import type { Runtime } from '../platform/runtime/types.ts'
import type { GoalPointer } from '../turns/journal-file.ts'
import type { GoalRecord } from '../wire/report/goal-record.ts'
import { clip } from '../wire/text.ts'

const MAX_CHARS = 2000
const RETRY_MS = 60_000

interface Texts {
  objective: string | undefined
  command: string | undefined
}

export class GoalTexts {
  readonly #runtime: Runtime
  readonly #onRedacted: () => void
  readonly #closed = new AbortController()
  #asked: { key: string; retryAt: number; job: Promise<void>; texts?: Texts } | undefined

  constructor(runtime: Runtime, onRedacted: () => void) {
    this.#runtime = runtime
    this.#onRedacted = onRedacted
  }

  /** Redacted. Until they are, those that the record has. */
  of(goal: GoalPointer, command: string | undefined, record: GoalRecord): Texts {
    const key = JSON.stringify([goal.goalId, record.goalSeq, command])
    if (this.#asked?.key !== key || Date.now() > this.#asked.retryAt) this.#ask(key, goal, command)
    return this.#asked?.texts ?? { objective: record.objective, command: record.account?.check?.command }
  }

  async settled(): Promise<void> {
    await this.#asked?.job
  }

  close(): void {
    this.#closed.abort()
  }

  #ask(key: string, goal: GoalPointer, command: string | undefined): void {
    const job = this.#redact(goal, command)
      .catch(() => undefined)
      .then((texts) => {
        if (this.#asked?.job !== job || this.#closed.signal.aborted) return
        if (!texts) this.#asked.retryAt = Date.now() + RETRY_MS
        else this.#asked.texts = texts
        this.#onRedacted()
      })
    this.#asked = { key, retryAt: Number.POSITIVE_INFINITY, job }
  }

  async #redact({ cwd, goalId }: GoalPointer, command = ''): Promise<Texts | undefined> {
    const { objective } = splitObjective((await readStateFile(cwd, goalId)).objective)
    const safe = objective ? await redactAll(this.#runtime, [objective, command], this.#closed.signal) : undefined
    return safe && { objective: clip(safe[0] ?? '', MAX_CHARS), command: safe[1] || undefined }
  }
}

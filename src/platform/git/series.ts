import { appendFile, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { agentsHome } from '../runtime/paths.ts'
import { dshHome } from '../system/dsh-home.ts'
import { namesIn, parseJson, readText } from '../system/files.ts'
import { git, initRepository, type Repository } from './git.ts'
import { excludeRules, keepLeftOutList, type Snapshot, snapshot } from './snapshot.ts'

export const LIST_FILE = 'checkpoints.jsonl'

/** `turn` is the place in the log where the turn began. */
const Checkpoint = z.object({
  turn: z.number(),
  side: z.enum(['before', 'after']),
  commit: z.string().regex(/^[\da-f]{40}$/),
  time: z.number(),
  /** Taken only some time after its turn was cut, so it may hold the person's edits too. */
  late: z.boolean().optional(),
  /** Before a turn: the name of the list of what was there and is not in the commit. */
  leftOut: z
    .string()
    .regex(/^[\da-f]+$/)
    .optional(),
})
export type Checkpoint = z.infer<typeof Checkpoint>

/** One goal's checkpoints: the workspace before and after each of its turns, so that the person's edits stand apart. */
export class Series {
  readonly repository: Repository
  #queue: Promise<unknown> = Promise.resolve()
  #ready = false

  constructor(repository: Repository) {
    this.repository = repository
  }

  async list(): Promise<Checkpoint[]> {
    const text = (await readText(join(this.repository.gitDir, LIST_FILE))) ?? ''
    return text.split('\n').flatMap((line) => parseJson(Checkpoint, line) ?? [])
  }

  /** Resolves with the commit. A checkpoint that was taken is never taken again. */
  take(turn: number, side: Checkpoint['side'], marks: Pick<Checkpoint, 'late'> = {}): Promise<string> {
    return this.#queued(async () => (await this.find(turn, side)) ?? this.#record({ turn, side, ...marks }))
  }

  /** A checkpoint that belongs to no turn, and so is not listed. */
  look(): Promise<Snapshot> {
    return this.#queued(() => this.#snapshot())
  }

  async find(turn: number, side: Checkpoint['side']): Promise<string | undefined> {
    return (await this.list()).find((each) => each.turn === turn && each.side === side)?.commit
  }

  /** Resolves when no checkpoint is being taken. */
  settled(): Promise<unknown> {
    return this.#queue
  }

  #queued<T>(job: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(job)
    this.#queue = done.catch(() => {
      this.#ready = false
    })
    return done
  }

  async #snapshot(): Promise<Snapshot> {
    const { repository } = this
    if (!this.#ready) await initRepository(repository)
    this.#ready = true
    const rules = await excludeRules(repository.project, [dshHome(), agentsHome()])
    await writeFile(join(repository.gitDir, 'info', 'exclude'), rules)
    return snapshot(repository)
  }

  async #record(place: Pick<Checkpoint, 'turn' | 'side' | 'late'>): Promise<string> {
    const { repository } = this
    const { commit, leftOut: paths } = await this.#snapshot()
    const leftOut = place.side === 'before' ? await keepLeftOutList(repository, paths) : undefined
    // The line break comes first, so a line that a crash cut short spoils no other.
    const line = `\n${JSON.stringify({ ...place, commit, time: Date.now(), leftOut })}`
    await appendFile(join(repository.gitDir, LIST_FILE), line)
    return commit
  }
}

const DAY_MS = 86_400_000
export const KEPT = { goals: 30, bytes: 2 * 2 ** 30, ms: 30 * DAY_MS }

/** Removes the checkpoints of old goals, the oldest first. Those in use within the last day always stay. */
export async function prune(folder: string, kept = KEPT, now = Date.now()): Promise<void> {
  const all = await Promise.all(
    namesIn(folder).map(async (name) => ({ gitDir: join(folder, name), usedAt: await lastUse(join(folder, name)) })),
  )
  let bytes = 0
  for (const [place, { gitDir, usedAt }] of all.sort((a, b) => b.usedAt - a.usedAt).entries()) {
    const age = now - usedAt
    bytes += await sizeOf(gitDir)
    const beyondCap = place >= kept.goals || bytes > kept.bytes || age > kept.ms
    if (beyondCap && age > DAY_MS) await rm(gitDir, { recursive: true, force: true, maxRetries: 3 })
  }
}

async function lastUse(gitDir: string): Promise<number> {
  return (await stat(join(gitDir, LIST_FILE)).catch(() => stat(gitDir))).mtimeMs
}

async function sizeOf(gitDir: string): Promise<number> {
  const counted = await git({ gitDir, project: gitDir }, ['count-objects']).catch(() => '')
  return Number(/(\d+) kilobytes/.exec(counted)?.[1] ?? 0) * 1024
}

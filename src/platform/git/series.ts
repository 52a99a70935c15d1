// The one writer of a goal's checkpoints: the project before and after each span, so that the person's edits stand apart.
import { existsSync } from 'node:fs'
import { mkdir, stat, truncate } from 'node:fs/promises'
import { join } from 'node:path'
import { Failure } from '../../wire/failure.ts'
import { type Attribution, appendCheckpoint, type Checkpoint, listFileOf, readCheckpoints } from './checkpoint-list.ts'
import type { LeftOutAtStart } from './choice.ts'
import { holdsHome, looksLikeHome } from './file-kinds.ts'
import { git, initRepository, isGitFault, namesInOutput, type Repository } from './git.ts'
import { keepLeftOutList, readLeftOutNames } from './left-out.ts'
import { commitsMade, currentBranch, reflogSize } from './project-git.ts'
import { diskUse, MAX_GROWTH_BYTES } from './room.ts'
import { type Snapshot, Snapshots } from './snapshot.ts'
import { changesBetween, keepStamps, readStamps, type Stamps, stampLeftOut } from './stamps.ts'

/** A proof may still be comparing this many. */
const LOOKS_KEPT = 8

export type Place = Pick<Checkpoint, 'turn' | 'followUp'>

/** What happened in a span, whoever did it. */
export interface Happened {
  changed: string[]
  leftOut: string[]
  commits: string[]
}

interface OpenSpan {
  opening: Checkpoint
  /** The size of the list without it. Absent for a turn's first span, which stays even if it changes nothing. */
  listSize: number | undefined
}

type Stamped = Snapshot & { stamps: Stamps }

export class Series {
  readonly repository: Repository
  #queue: Promise<unknown> = Promise.resolve()
  #snapshots: Snapshots | undefined
  #atStart: LeftOutAtStart | undefined
  #open: OpenSpan | undefined
  #closedOn: Stamped | undefined
  #looks: string[] = []
  /** What must stay took this much when room was last made. */
  #trimmedBytes = 0

  constructor(repository: Repository) {
    this.repository = repository
  }

  list(): Promise<Checkpoint[]> {
    return readCheckpoints(this.repository)
  }

  /** The project as the goal found it. Undefined where there is no such checkpoint, or it is lost. */
  async first(): Promise<Checkpoint | undefined> {
    const [first] = await this.list()
    return first?.lost ? undefined : first
  }

  exists(): boolean {
    return existsSync(listFileOf(this.repository))
  }

  /** Nothing is copied from there. Looks count only at the start, or a model could end the checkpoints by making two folders. */
  isInHome(): boolean {
    const { project } = this.repository
    return (!this.exists() && looksLikeHome(project)) || holdsHome(project)
  }

  /** Begins a span, with `isSeamless` where the last one ended. One that a crash left open is ended first. */
  open(place: Place, isSeamless = false): Promise<void> {
    return this.#queued(async () => {
      const { repository } = this
      const last = (await this.list()).at(-1)
      if (last?.turn !== place.turn) this.#snapshots?.tracking.forgetSettings()
      const snapshot = (isSeamless && this.#closedOn) || (await this.#stampedSnapshot())
      await this.#closeCut(last, snapshot)
      const [leftOut, branch, reflog, bytes, listSize] = await Promise.all([
        keepLeftOutList(repository, snapshot.leftOut),
        currentBranch(repository.project),
        reflogSize(repository.project),
        last ? undefined : diskUse(repository),
        last?.turn === place.turn ? stat(listFileOf(repository)).then(({ size }) => size) : undefined,
        keepStamps(repository, snapshot.stamps),
      ])
      const { commit } = snapshot
      const opening: Checkpoint = { ...place, side: 'before', commit, time: Date.now(), leftOut, branch, reflog, bytes }
      await appendCheckpoint(repository, opening)
      this.#open = { opening, listSize }
    })
  }

  /** Ends the open span, if there is one. Resolves with whether that changed anything. */
  close(attribute: (happened: Happened) => Attribution = () => ({})): Promise<boolean> {
    return this.#queued(async () => {
      const { opening, listSize } = this.#open ?? {}
      this.#open = undefined
      this.#closedOn = undefined
      if (!opening) return false
      const snapshot = await this.#stampedSnapshot()
      const closing = await this.#closing(opening, snapshot, attribute)
      const { commit, branch, leftOutChanges, drawnOn, commits } = closing
      const isEmpty = commit === opening.commit && branch === opening.branch && !(leftOutChanges ?? drawnOn ?? commits)
      if (isEmpty && listSize !== undefined) await truncate(listFileOf(this.repository), listSize)
      else await appendCheckpoint(this.repository, closing)
      this.#closedOn = snapshot
      return !isEmpty
    })
  }

  /** Ends a span that a crash left open. */
  closeCut(): Promise<void> {
    return this.#queued(async () => {
      const last = (await this.list()).at(-1)
      if (!this.#open && isOpening(last)) await this.#closeCut(last, await this.#stampedSnapshot())
    })
  }

  /** A turn that has changed nothing yet, which is numbered all the same. */
  async mark(place: Place): Promise<void> {
    await this.open(place)
    await this.#queued(async () => {
      const { opening } = this.#open ?? {}
      this.#open = undefined
      if (!opening) return
      const { turn, commit, time, branch } = opening
      await appendCheckpoint(this.repository, { turn, side: 'after', commit, time, branch })
    })
  }

  /** Notes that something of the goal runs, or ran, with no checkpoint. */
  noteLoss(place: Place): Promise<void> {
    return this.#queued(async () => {
      await mkdir(this.repository.gitDir, { recursive: true, mode: 0o700 })
      await appendCheckpoint(this.repository, {
        ...place,
        side: 'before',
        commit: '0'.repeat(40),
        time: Date.now(),
        lost: true,
      })
    })
  }

  /** A checkpoint that belongs to no span, and so is not listed. */
  look(): Promise<Snapshot> {
    return this.#queued(async () => {
      const snapshot = await this.#snapshot()
      this.#looks = [...this.#looks, snapshot.commit].slice(-LOOKS_KEPT)
      return snapshot
    })
  }

  /** Keeps them under the cap. `pinned` are commits that something else rests on. */
  trim(pinned: readonly string[], maxGrowth = MAX_GROWTH_BYTES): Promise<void> {
    return this.#queued(async () => {
      const { repository } = this
      const checkpoints = await this.list()
      const cap = (checkpoints[0]?.bytes ?? 0) + maxGrowth
      // With some slack, so that room is not made again after every step.
      const slack = maxGrowth / 4
      if (isOpening(checkpoints.at(-1)) || (await diskUse(repository)) <= Math.max(cap, this.#trimmedBytes + slack))
        return
      const { makeRoom } = await import('./thinning.ts')
      await this.#mending(() => makeRoom(repository, [...pinned, ...this.#looks], cap - slack))
      this.#trimmedBytes = await diskUse(repository)
    })
  }

  /** For when git has failed to read them. What cannot be mended is marked as lost. */
  mend(): Promise<void> {
    return this.#queued(() => this.#mend())
  }

  #queued<T>(job: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(job)
    this.#queue = done.catch(() => undefined)
    return done
  }

  async #snapshot(): Promise<Snapshot> {
    // Once more first, since a stale lock or a file that vanished needs no more than that.
    return this.#mending(() =>
      this.#trySnapshot().catch((error) => (isGitFault(error) ? this.#trySnapshot() : Promise.reject(error))),
    )
  }

  async #stampedSnapshot(): Promise<Stamped> {
    const snapshot = await this.#snapshot()
    return { ...snapshot, stamps: await stampLeftOut(this.repository.project, snapshot.leftOut) }
  }

  async #mending<T>(job: () => Promise<T>): Promise<T> {
    try {
      return await job()
    } catch (error) {
      if (!isGitFault(error)) throw error
      await this.#mend()
      return job()
    }
  }

  async #mend(): Promise<void> {
    const { clearDamage, markLostSpans } = await import('./mending.ts')
    this.#snapshots = undefined
    await clearDamage(this.repository)
    // This stores again whatever the project still has.
    await this.#trySnapshot()
    await markLostSpans(this.repository)
    if (this.#open) this.#open.listSize = undefined
  }

  async #trySnapshot(): Promise<Snapshot> {
    const snapshots = (existsSync(join(this.repository.gitDir, 'info')) && this.#snapshots) || (await this.#prepare())
    this.#snapshots = undefined
    const snapshot = await snapshots.take(await this.#leftOutAtStart())
    this.#snapshots = snapshots
    return snapshot
  }

  async #prepare(): Promise<Snapshots> {
    const { repository } = this
    if (this.isInHome()) throw inAHome()
    await initRepository(repository)
    return new Snapshots(repository)
  }

  async #leftOutAtStart(): Promise<LeftOutAtStart | undefined> {
    if (this.#atStart) return this.#atStart
    const first = (await this.list()).find(({ leftOut }) => leftOut)
    const names = await readLeftOutNames(this.repository, first?.leftOut)
    this.#atStart = first && names && { names, time: first.time }
    return this.#atStart
  }

  async #closeCut(last: Checkpoint | undefined, snapshot: Stamped): Promise<void> {
    if (!isOpening(last)) return
    // The files are doubtful, but the commits are only ever listed.
    const closing = await this.#closing(last, snapshot, ({ commits }) => ({ commits }))
    await appendCheckpoint(this.repository, { ...closing, late: true })
  }

  async #closing(
    opening: Checkpoint,
    { commit, stamps: after }: Stamped,
    attribute: (happened: Happened) => Attribution,
  ): Promise<Checkpoint> {
    const { repository } = this
    const { project } = repository
    const diff = ['diff-tree', '-r', '-z', '--name-only', '--no-renames', opening.commit, commit]
    const [before, branch, changed, made] = await Promise.all([
      readStamps(repository),
      currentBranch(project),
      // Damage that this meets is mended by whoever reads the span.
      commit === opening.commit ? '' : git(repository, diff).catch(() => ''),
      reflogSize(project).then((size) => (size > (opening.reflog ?? size) ? commitsMade(project, opening.reflog) : [])),
    ])
    const leftOutChanges = before ? await changesBetween(project, before, after) : []
    const commits = made.map(({ hash }) => hash)
    const attribution = attribute({ changed: namesInOutput(changed), leftOut: [...(before?.keys() ?? [])], commits })
    const lists = Object.entries({ ...attribution, leftOutChanges }).filter(([, list]) => list?.length)
    return { turn: opening.turn, side: 'after', commit, time: Date.now(), branch, ...Object.fromEntries(lists) }
  }
}

const isOpening = (line: Checkpoint | undefined): line is Checkpoint => line?.side === 'before' && !line.lost

function inAHome(): Failure {
  const message = 'This folder is a home, or holds DSH_HOME, so nothing in it is copied.'
  return new Failure('checkpoint_in_home', message, "Open the project's own folder.")
}

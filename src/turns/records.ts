import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, renameSync, rmdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { namesIn } from '../platform/system/files.ts'
import { isLocked, lockForLife } from '../platform/system/lock.ts'
import { orUndefined } from '../wire/failure.ts'

/** In the plugin's state folder. */
export const OWNERS_FOLDER = 'owners-v1'
const BY_FOLDER = Symbol.for('dsh-loopx-plugin.records-by-folder')

export interface Claim {
  id: string
  /** When its dead owner last worked on it, or meant to next. */
  touchedAt: number
}

/** The owner is the process, not a row or the gate, which are loaded afresh whenever settings are saved. */
export function recordsOfThisProcess(folder: string): Records {
  const global = globalThis as { [BY_FOLDER]?: Record<string, Records> }
  global[BY_FOLDER] ??= {}
  global[BY_FOLDER][folder] ??= new Records(folder)
  return global[BY_FOLDER][folder]
}

/**
 * Which conversations this process has work for: `<folder>/<owner>/<conversation>`, empty files beside
 * `<folder>/<owner>.lock`. Calls are synchronous, so a record is on disk before the turn that it covers begins.
 * Another process may have moved or removed the same thing a moment ago, so such a step may fail.
 */
export class Records {
  readonly #folder: string
  readonly #owner = randomUUID()
  #locked = false

  constructor(folder: string) {
    this.#folder = folder
  }

  /** Work that is `dueAt` a later time grows old only from then. */
  keep(id: string, dueAt?: number): void {
    const file = join(this.#own(), encodeURIComponent(id))
    writeFileSync(file, '', { mode: 0o600 })
    if (dueAt !== undefined) utimesSync(file, new Date(), new Date(Math.max(dueAt, Date.now())))
  }

  drop(id: string): void {
    if (this.#locked) orUndefined(() => rmSync(join(this.#folder, this.#owner, encodeURIComponent(id))))
  }

  /** The conversations that this process has a record of. */
  mine(): string[] {
    return namesIn(join(this.#folder, this.#owner)).map(decodeURIComponent)
  }

  heldByLiveOther(id: string): boolean {
    const file = encodeURIComponent(id)
    return this.#others().some((folder) => existsSync(join(folder, file)) && isLocked(`${folder}.lock`))
  }

  /** This process's name, of which any other can ask `isAlive`. */
  livingOwner(): string {
    this.#own()
    return this.#owner
  }

  isAlive(owner: string): boolean {
    return owner === this.#owner || isLocked(join(this.#folder, `${owner}.lock`))
  }

  /** Takes over dead owners' records. A rename has one winner, so two starts never both get a conversation. */
  claim(wanted: (id: string) => boolean): Claim[] {
    const claims: Claim[] = []
    for (const folder of this.#others().filter((other) => !isLocked(`${other}.lock`))) {
      for (const file of namesIn(folder)) {
        orUndefined(() => {
          const id = decodeURIComponent(file)
          if (!wanted(id)) return
          const touchedAt = statSync(join(folder, file)).mtimeMs
          renameSync(join(folder, file), join(this.#own(), file))
          claims.push({ id, touchedAt })
        })
      }
      orUndefined(() => {
        rmdirSync(folder)
        rmSync(`${folder}.lock`, { force: true })
      })
    }
    return claims
  }

  #others(): string[] {
    const owners = namesIn(this.#folder).filter((name) => name !== this.#owner && !name.includes('.'))
    return owners.map((name) => join(this.#folder, name))
  }

  /** Made at first need. The lock comes first, so nobody ever sees a living owner's folder unlocked. */
  #own(): string {
    const own = join(this.#folder, this.#owner)
    if (!this.#locked) {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
      lockForLife(`${own}.lock`)
      this.#locked = true
      // Clears away what dead owners left empty, which nobody else does while auto-resume is off.
      this.claim(() => false)
    }
    mkdirSync(own, { recursive: true, mode: 0o700 })
    return own
  }
}

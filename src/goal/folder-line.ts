// The line in which goals wait for their folders, across every DSH of one home. Each has a numbered ticket, and goes
// when no earlier one names an overlapping folder. Nobody waits for a later ticket, so the line cannot deadlock.
import { randomUUID } from 'node:crypto'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { foldersOverlap, namesIn, parseJson, readTextSync, replacePrivateFileSync } from '../platform/system/files.ts'
import { Persistence } from '../turns/persist.ts'
import type { Records } from '../turns/records.ts'
import { orUndefined } from '../wire/failure.ts'

const TICKET_NAME = /^(\d+)_([\da-f-]+)_[\da-f-]+\.json$/

const Wish = z.object({ version: z.literal(1), sessionId: z.string(), folder: z.string() })

/** Its calls are synchronous, so within one process nothing comes between a look and what follows from it. */
export class FolderTicket {
  readonly #line: string
  readonly #records: Records
  readonly #wish: z.infer<typeof Wish>
  readonly #persistence = new Persistence("note the goal's folder")
  /** Until the disk takes it, it comes after every other. */
  #number = Number.POSITIVE_INFINITY
  #file: string | undefined
  #isServed = false

  /** Joins the line, which is a folder. */
  constructor(line: string, records: Records, sessionId: string, folder: string) {
    this.#line = line
    this.#records = records
    this.#wish = { version: 1, sessionId, folder }
    this.#persistence.attempt(() => this.#draw())
  }

  get folder(): string {
    return this.#wish.folder
  }

  /** Once it is, it stays so. Two processes that have one conversation open settle that between themselves. */
  isServed(): boolean {
    this.#isServed ||= !this.#liveTickets().some(({ file, number }) => {
      const other = number < this.#number && parseJson(Wish, readTextSync(file))
      return other && other.sessionId !== this.#wish.sessionId && foldersOverlap(other.folder, this.folder)
    })
    return this.#isServed
  }

  leave(): void {
    this.#persistence.cancel()
    if (this.#file) discard(this.#file)
  }

  /** A number counts only if it is still the highest once it is written: whoever draws later then sees this ticket. */
  #draw(): void {
    while (!this.#file) {
      const number = Math.max(0, ...this.#liveTickets().map((other) => other.number)) + 1
      const file = join(this.#line, `${number}_${this.#records.livingOwner()}_${randomUUID()}.json`)
      replacePrivateFileSync(file, JSON.stringify(this.#wish))
      if (this.#liveTickets().some((other) => other.file !== file && other.number >= number)) rmSync(file)
      else [this.#file, this.#number] = [file, number]
    }
  }

  /** Removes those whose DSH has died. */
  #liveTickets(): { file: string; number: number }[] {
    return namesIn(this.#line).flatMap((name) => {
      const [, number, owner] = TICKET_NAME.exec(name) ?? []
      const file = join(this.#line, name)
      if (owner && this.#records.isAlive(owner)) return { file, number: Number(number) }
      if (owner) discard(file)
      return []
    })
  }
}

const discard = (file: string): void => orUndefined(() => rmSync(file))

// One goal's events on disk: a line of JSON for each, only ever added to. docs/formats.md has the format.
import { randomBytes } from 'node:crypto'
import {
  appendFileSync,
  closeSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { setImmediate as breathe } from 'node:timers/promises'
import { crc32 } from 'node:zlib'
import { namesIn } from '../platform/system/files.ts'
import { type GoalEvent, isBrake, isVital } from './events.ts'
import { fold } from './fold.ts'
import type { Goal } from './goal.ts'

const EVENTS_FILE = 'events.jsonl'
/** Read at one go, which takes a few milliseconds. */
const CHUNK_BYTES = 256 * 1024
const NEWLINE = 0x0a
const UNSAVED = 'unsaved-'

type Identified = GoalEvent & { id: string }
/** `rev` counts the vital events before it, so the next whole line shows when one is gone. */
type Line = Identified & { rev: number }

const WRITER = randomBytes(6).toString('base64url')
let written = 0
const identified = (event: GoalEvent): Identified => ({ ...event, id: `${WRITER}.${written++}` })
const sumOf = (body: string): string => `{"sum":"${crc32(body).toString(16).padStart(8, '0')}",`
const SUM_CHARS = sumOf('').length

function encode(line: Line): string {
  const body = JSON.stringify(line).slice(1)
  return sumOf(body) + body
}

/** A vital event is written twice, with a blank line between, so that no one damaged line or byte costs it. */
function textOf(line: Line): string {
  const text = `${encode(line)}\n`
  return isVital(line) ? `${text}\n${text}` : text
}

/** The sum proves that the line is as we wrote it, so its shape needs no check. */
function decode(text: string): Line | undefined {
  const body = text.slice(SUM_CHARS).trimEnd()
  return text.startsWith(sumOf(body)) && body ? JSON.parse(`{${body}`) : undefined
}

/** Makes a goal's folder with all its events at once, so that a kill leaves all of it or none. */
export function writeEvents(folder: string, events: readonly GoalEvent[]): void {
  let rev = 0
  const lines = events.map((event) => textOf({ ...identified(event), rev: isVital(event) ? rev++ : rev }))
  const draft = `${folder}.tmp`
  mkdirSync(draft, { recursive: true, mode: 0o700 })
  writeFileSync(join(draft, EVENTS_FILE), lines.join(''), { mode: 0o600, flush: true })
  renameSync(draft, folder)
}

/** How far a file has been read. */
class Reading {
  goal: Goal
  offset = 0
  size = 0
  rev = 0
  /** The file ends in the middle of a line. */
  torn = false
  /** Lines that could not be read since the last one that could. */
  #damaged = 0
  #lastId = ''
  readonly #vitalIds = new Set<string>()

  constructor(goal: Goal) {
    this.goal = goal
  }

  has({ id }: Identified): boolean {
    return id === this.#lastId || this.#vitalIds.has(id)
  }

  /** `bytes` are whole lines, but for a last one that is not ended yet. */
  take(bytes: Buffer, atEnd: boolean): void {
    const whole = bytes.lastIndexOf(NEWLINE) + 1
    const events = bytes
      .toString('utf8', 0, whole)
      .split('\n')
      .flatMap((text) => this.#eventsIn(text))
    this.offset += whole
    this.torn = whole < bytes.length
    // A write may be cut just before its line break.
    const last = atEnd && this.torn ? bytes.toString('utf8', whole) : ''
    if (decode(last)) events.push(...this.#eventsIn(last))
    // No later line can tell whether these two were the copies of one vital event.
    if (atEnd && this.#damaged > 1) events.push(...this.#lose(1))
    this.goal = fold(this.goal, events)
  }

  #eventsIn(text: string): GoalEvent[] {
    const line = decode(text)
    if (!line && text.trim()) this.#damaged += 1
    if (!line) return []
    const lost = this.#lose(line.rev - this.rev)
    if (this.has(line)) return lost
    this.#lastId = line.id
    if (isVital(line)) {
      this.#vitalIds.add(line.id)
      this.rev += 1
    }
    return [...lost, line]
  }

  #lose(count: number): GoalEvent[] {
    this.#damaged = 0
    this.rev += Math.max(0, count)
    return count > 0 ? [{ type: 'lost', count, at: 0 }] : []
  }
}

/** Any number of processes may add to one file: each line is one write, and each reads the others' before its own. */
export class EventFile {
  readonly #folder: string
  readonly #blank: Goal
  #reading: Reading
  /** Events that hold already, though the disk has not taken them. */
  #unsaved: Identified[]

  constructor(folder: string, blank: Goal) {
    this.#folder = folder
    this.#blank = blank
    this.#reading = new Reading(blank)
    this.#unsaved = namesIn(folder)
      .flatMap((name) => decodeMarker(name) ?? [])
      .sort((a, b) => a.at - b.at || a.id.localeCompare(b.id, 'en', { numeric: true }))
  }

  /** With whatever any process has added since it was last asked for. Call `load` first, or this may take long. */
  get goal(): Goal {
    while (this.#readOn());
    return fold(
      this.#reading.goal,
      this.#unsaved.filter((event) => !this.#reading.has(event)),
    )
  }

  /** Reads a long file without holding the event loop. A short one is read by the time that this returns. */
  async load(): Promise<void> {
    while (this.#readOn()) await breathe()
  }

  /** They hold from now on. `save` puts them on the disk. */
  add(events: readonly GoalEvent[]): void {
    this.#unsaved.push(...events.map(identified))
  }

  /** Throws while the disk refuses, and can be called again. */
  save(): void {
    try {
      for (const event of [...this.#unsaved]) this.#write(event)
    } catch (error) {
      // An empty file, for which a full disk still has room, carries each brake in its name.
      for (const event of this.#unsaved.filter(isBrake)) writeFileSync(this.#markerOf(event), '', { mode: 0o600 })
      throw error
    }
  }

  /** For a change that the person must not be told of as made unless it is on the disk. */
  saveOrRefuse(event: GoalEvent): void {
    this.save()
    this.add([event])
    try {
      this.save()
    } catch (error) {
      if (this.#unsaved.pop()) throw error
    }
  }

  #write(event: Identified): void {
    while (this.#readOn());
    try {
      if (this.#reading.has(event)) return
      const { torn, rev } = this.#reading
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
      const text = (torn ? '\n' : '') + textOf({ ...event, rev })
      appendFileSync(join(this.#folder, EVENTS_FILE), text, { mode: 0o600, flush: isVital(event) })
      this.#unsaved.shift()
    } finally {
      // A write that failed may have got one whole copy out.
      while (this.#readOn());
      if (this.#unsaved[0] === event && this.#reading.has(event)) this.#unsaved.shift()
      if (isBrake(event) && this.#reading.has(event)) rmSync(this.#markerOf(event), { force: true })
    }
  }

  /** Whether there is more. */
  #readOn(): boolean {
    const file = join(this.#folder, EVENTS_FILE)
    const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0
    if (size < this.#reading.offset) this.#reading = new Reading(this.#blank)
    const reading = this.#reading
    if (size === reading.size) return false
    const bytes = readLines(file, reading.offset, size)
    const atEnd = reading.offset + bytes.length >= size
    reading.take(bytes, atEnd)
    if (atEnd) reading.size = size
    return !atEnd
  }

  #markerOf(event: Identified): string {
    return join(this.#folder, UNSAVED + Buffer.from(encode({ ...event, rev: 0 })).toString('base64url'))
  }
}

function decodeMarker(name: string): Identified | undefined {
  return name.startsWith(UNSAVED) ? decode(Buffer.from(name.slice(UNSAVED.length), 'base64url').toString()) : undefined
}

/** A chunk from `offset` on, or more where one line is longer than that. */
function readLines(file: string, offset: number, size: number): Buffer {
  const handle = openSync(file, 'r')
  try {
    for (let length = CHUNK_BYTES; ; length *= 2) {
      const bytes = Buffer.alloc(Math.min(length, size - offset))
      readSync(handle, bytes, 0, bytes.length, offset)
      if (bytes.includes(NEWLINE) || offset + bytes.length >= size) return bytes
    }
  } finally {
    closeSync(handle)
  }
}

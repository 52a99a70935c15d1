import { existsSync } from 'node:fs'
import { delimiter, dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { type TypedMessage, typedIn } from '../platform/host/loop/messages.ts'
import type { StoredConversations, StoredLog } from '../platform/host/stored.ts'
import { createRuntime } from '../platform/runtime/index.ts'
import { type Env, pathKey } from '../platform/system/environment.ts'
import { parseJson } from '../platform/system/files.ts'
import type { BackfillState } from '../wire/memory/wire.ts'
import { memoryFailure } from './breakers.ts'
import { batchesOf } from './capture.ts'
import { type Cursor, readCursors, toStoredCursor } from './protocol.ts'
import type { Memory } from './worker.ts'

/** DSH needs up to 60 times a log's size to read it, so a larger one is streamed by a process of its own. */
const MAX_HELD_BYTES = 2 ** 20
const MIN_PAUSE_MS = 50
/** Resting four times as long as a log took keeps the backfill to a fifth of one core. */
const PAUSE_FACTOR = 4
const MAX_PAUSE_MS = 10_000

interface LogSource {
  storeRoot: string
  conversations(): StoredConversations | undefined
  /** Undefined when the conversation is not open in this DSH. */
  statusOf(id: string): 'idle' | 'running' | undefined
  /** Streams the log in this folder into the store. Undefined when it cannot be read. */
  stream(folder: string, signal: AbortSignal): Promise<{ stored: number } | undefined>
}

/** Brings the store in line with DSH's logs: reads those that changed, and drops the messages of deleted ones. */
export class Backfill {
  readonly state: BackfillState = { running: false, finishedAt: null, read: 0, stored: 0, unreadable: 0, deleted: 0 }
  readonly #memory: Memory
  readonly #logs: LogSource
  /** Id to stamp: an unreadable log is not tried again until it changes. */
  readonly #unreadable = new Map<string, string>()

  constructor(memory: Memory, logs: LogSource) {
    this.#memory = memory
    this.#logs = logs
  }

  /** Never rejects. It does nothing while another pass runs. */
  async pass(signal: AbortSignal): Promise<void> {
    const { breakers } = this.#memory
    const conversations = this.#logs.conversations()
    if (!conversations) return breakers.setState('backfill', 'unavailable', 'This DSH stores no conversations.')
    if (this.state.running) return
    this.state.running = true
    await breakers.attempt('backfill', () => this.#catchUp(conversations, signal), signal)
    this.state.running = false
  }

  async #catchUp(conversations: StoredConversations, signal: AbortSignal): Promise<void> {
    const { settings, worker, breakers } = this.#memory
    const cursors = await readCursors(this.#logs.storeRoot)
    const listed = await conversations.list().catch(() => {
      throw memoryFailure('logs_unlisted', 'DSH cannot list its conversations.')
    })
    await this.#dropDeleted(await conversations.confirmDeleted(projectFolderIds(cursors), listed))

    const due = listed
      .filter(({ header, stamp }) => {
        if (!settings.capture || header.origin === 'subagent') return false
        const cursor = cursors.get(header.id)
        return cursor?.stamp !== stamp || cursor.projectFolderId !== conversations.projectFolderIdOf(header)
      })
      // Oldest first, so that a parent comes before its forks and the working set ends with the newest.
      .sort((a, b) => (a.header.createdAt ?? 0) - (b.header.createdAt ?? 0))
    const storedBefore = this.state.stored
    let unreadable = 0
    let pauseMs = 0
    for (const log of due) {
      const { id } = log.header
      if (this.#logs.statusOf(id) === 'running') continue
      if (this.#unreadable.get(id) !== log.stamp) {
        await sleep(pauseMs, undefined, { signal, ref: false })
        const began = performance.now()
        if (!(await this.#read(conversations, log, signal))) this.#unreadable.set(id, log.stamp)
        pauseMs = Math.min(MAX_PAUSE_MS, Math.max(MIN_PAUSE_MS, PAUSE_FACTOR * (performance.now() - began)))
      }
      if (this.#unreadable.get(id) === log.stamp) unreadable += 1
    }
    if (this.state.stored > storedBefore) await breakers.attempt('index', () => worker.ask('index', {}))
    Object.assign(this.state, { unreadable, finishedAt: Date.now() })
  }

  /** Lets the next pass try every unreadable log again. */
  retryUnreadable(): void {
    this.#unreadable.clear()
  }

  async #dropDeleted(gone: readonly string[]): Promise<void> {
    // An open conversation may not have reached the disk yet.
    const sessions = gone.filter((id) => this.#logs.statusOf(id) === undefined)
    if (sessions.length === 0) return
    await this.#memory.worker.ask('deleted', { sessions })
    this.state.deleted += sessions.length
  }

  /** False when the log cannot be read. A fault of the store rejects instead, and ends the pass. */
  async #read(conversations: StoredConversations, log: StoredLog, signal: AbortSignal): Promise<boolean> {
    const { worker } = this.#memory
    const { header, stamp, folder, storage, bytes = 0 } = log
    if (storage === 'old-file' || (storage !== 'database' && bytes > MAX_HELD_BYTES)) {
      const streamed = folder && (await this.#logs.stream(folder, signal))
      if (!streamed) return false
      this.state.stored += streamed.stored
    } else {
      const typed = await typedInLog(conversations, log).catch(() => undefined)
      if (!typed) return false
      for (const messages of batchesOf(typed)) {
        this.state.stored += (await worker.ask('capture', { messages, backfill: true })).stored
      }
    }
    const cursor = toStoredCursor({ stamp, projectFolderId: conversations.projectFolderIdOf(header) })
    await worker.ask('capture', { messages: [], cursors: { [header.id]: cursor }, backfill: true })
    this.state.read += 1
    return true
  }
}

function projectFolderIds(cursors: Map<string, Cursor>): Map<string, string> {
  return new Map([...cursors].flatMap(([id, { projectFolderId }]) => (projectFolderId ? [[id, projectFolderId]] : [])))
}

async function typedInLog(conversations: StoredConversations, log: StoredLog): Promise<TypedMessage[]> {
  const pages: TypedMessage[][] = []
  for await (const events of conversations.read(log)) {
    pages.push(events.flatMap((event) => typedIn(log.header, event) ?? []))
  }
  return pages.flat()
}

const SCAN_TIMEOUT_MS = 10 * 60_000
const ScanSummary = z.object({ new_user_messages: z.int(), unreadable: z.array(z.unknown()) })

/** Reads one conversation with memory-scan.py, which streams and keeps its place in the log. */
export function streamWithScan(storeArgs: readonly string[]): LogSource['stream'] {
  return async (folder, signal) => {
    const args = [...storeArgs, '--sessions', folder]
    const runtime = createRuntime(withOwnNode(process.env))
    const { stdout } = await runtime.python('memory-scan.py', args, { signal, timeoutMs: SCAN_TIMEOUT_MS })
    const summary = parseJson(ScanSummary, stdout)
    return summary?.unreadable.length === 0 ? { stored: summary.new_user_messages } : undefined
  }
}

/** Without libzstd the scan needs a Node, and no receipt names one until LoopX is installed. */
function withOwnNode(env: Env): Env {
  const key = pathKey(env)
  return { ...env, [key]: [env[key], dirname(process.execPath)].filter(Boolean).join(delimiter) }
}

const HOUSEKEEPING_EVERY_MS = 3 * 60_000
const BACKFILL_EVERY_MS = 10 * 60_000

/** Background work follows the person's activity and no clock, so an idle DSH starts no process. */
export class Upkeep {
  /** What the latest housekeeping wants the person to know. */
  warnings: string[] = []
  readonly #memory: Memory
  readonly #backfill: Backfill
  readonly #storeRoot: string
  readonly #stopped = new AbortController()
  #timer: NodeJS.Timeout | undefined
  #housekeepingDue = 0
  #backfillDue = Number.POSITIVE_INFINITY

  constructor(memory: Memory, backfill: Backfill, storeRoot: string) {
    this.#memory = memory
    this.#backfill = backfill
    this.#storeRoot = storeRoot
  }

  /** One backfill pass after `backfillDelayMs`, unless one is already waiting. */
  backfillSoon(): void {
    if (this.#timer || this.#stopped.signal.aborted) return
    this.#timer = setTimeout(() => this.backfillNow(), this.#memory.settings.backfillDelayMs).unref()
  }

  backfillNow(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    this.#backfillDue = Date.now() + BACKFILL_EVERY_MS
    void this.#backfill.pass(this.#stopped.signal)
  }

  /** Messages were dropped, so the next activity brings a pass that recovers them. */
  missed(): void {
    this.#backfillDue = 0
  }

  /** Python starts while the person types, because a turn does not wait long for it. */
  warmUp(): void {
    const { settings, worker, breakers } = this.#memory
    if (settings.recall === 'off' || !existsSync(this.#storeRoot)) return
    void breakers.attempt('recall', () => worker.ask('hello', {}))
  }

  /** The person opened a conversation, typed, or looked at the panel. */
  noticeActivity(): void {
    if (Date.now() >= this.#backfillDue) this.backfillSoon()
    if (Date.now() < this.#housekeepingDue || !existsSync(this.#storeRoot)) return
    this.#housekeepingDue = Date.now() + HOUSEKEEPING_EVERY_MS
    void this.#housekeep()
  }

  stop(): void {
    clearTimeout(this.#timer)
    this.#stopped.abort()
  }

  async #housekeep(): Promise<void> {
    const { worker, breakers } = this.#memory
    const done = await breakers.attempt('housekeeping', () => worker.ask('housekeep', {}))
    if (!done) return
    this.warnings = done.agentsMd === 'failed' ? done.warnings : []
    await breakers.attempt('index', () => worker.ask('index', {}))
  }
}

// The one kind of lock: an exclusive SQLite transaction on an empty file, which is the only file lock that Node has
// everywhere. The kernel drops it on any death, which a pid cannot promise across reboots and containers.
// Open a lock's file only through this module: on POSIX, closing any descriptor of a file drops the process's locks on
// it, and SQLite can guard only against its own.
import { existsSync, writeFileSync } from 'node:fs'
import type { DatabaseSync } from 'node:sqlite'
import { setTimeout as sleep } from 'node:timers/promises'

const HELD = Symbol.for('dsh-loopx-plugin.life-locks')
const SQLITE_BUSY = 5
const RETRY_MS = 100
const MAX_WAIT_MS = 10 * 60_000

/** Some Node releases call the module experimental as it loads, on the stderr that the person is reading. */
function loadSqliteQuietly(): typeof import('node:sqlite') {
  const { emitWarning } = process
  process.emitWarning = () => undefined
  try {
    return process.getBuiltinModule('node:sqlite')
  } finally {
    process.emitWarning = emitWarning
  }
}

function open(file: string, readOnly: boolean): DatabaseSync {
  return new (loadSqliteQuietly().DatabaseSync)(file, { readOnly })
}

/** Takes the lock at once or throws. Closing the result frees it. */
function acquire(file: string): DatabaseSync {
  const database = open(file, false)
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
    return database
  } catch (error) {
    database.close()
    throw error
  }
}

/** Proof that this process is alive. Never released, not when a row unloads either. */
export function lockForLife(file: string): void {
  // A collected handle would drop the lock.
  const global = globalThis as { [HELD]?: DatabaseSync[] }
  global[HELD] = [...(global[HELD] ?? []), acquire(file)]
}

/** The test takes a shared lock, so two processes that ask at once do not take each other for the holder. */
export function isLocked(file: string): boolean {
  if (!existsSync(file)) return false
  let database: DatabaseSync | undefined
  try {
    database = open(file, true)
    database.exec('SELECT count(*) FROM sqlite_master')
    return false
  } catch {
    // Busy, or unreadable: neither proves a death.
    return existsSync(file)
  } finally {
    database?.close()
  }
}

/**
 * Runs `job` under the lock, once whoever holds it is done. For locks that only save work: when the lock cannot be had,
 * as on some network disks or after ten minutes, `job` runs all the same with `held` false.
 */
export async function withLock<T>(
  file: string,
  signal: AbortSignal | undefined,
  job: (held: boolean) => Promise<T>,
): Promise<T> {
  const lock = await waitToAcquire(file, signal)
  try {
    return await job(lock !== undefined)
  } finally {
    lock?.close()
  }
}

/** Undefined while somebody holds it. Closing the result frees it. */
export function tryLock(file: string): { close(): void } | undefined {
  try {
    return createAndAcquire(file)
  } catch (error) {
    // Where locks do not work, as on some network disks, one process must still get on.
    return isContended(error) ? undefined : { close: () => undefined }
  }
}

function createAndAcquire(file: string): DatabaseSync {
  // Private, since whoever can read the file can keep us waiting. `wx` never opens a file that is locked.
  if (!existsSync(file)) writeFileSync(file, '', { flag: 'wx', mode: 0o600 })
  return acquire(file)
}

function isContended(error: unknown): boolean {
  const { code, errcode } = error as { code?: string; errcode?: number }
  return errcode === SQLITE_BUSY || code === 'EEXIST'
}

/** Polls, because SQLite's own wait would block the event loop. */
async function waitToAcquire(file: string, signal: AbortSignal | undefined): Promise<DatabaseSync | undefined> {
  const deadline = performance.now() + MAX_WAIT_MS
  for (;;) {
    signal?.throwIfAborted()
    try {
      return createAndAcquire(file)
    } catch (error) {
      if (!isContended(error) || performance.now() > deadline) return undefined
    }
    await sleep(RETRY_MS)
  }
}

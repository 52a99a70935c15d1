// Proof that a process is alive: a file lock that it holds until it dies. The kernel drops the lock on any death, which
// a pid cannot promise across reboots and containers. SQLite is the one way to such a lock that Node has everywhere.
import { existsSync } from 'node:fs'
import type { DatabaseSync } from 'node:sqlite'

const HELD = Symbol.for('dsh-loopx-plugin.life-locks')

function open(file: string, readOnly: boolean): DatabaseSync {
  return new (process.getBuiltinModule('node:sqlite').DatabaseSync)(file, { readOnly })
}

/** Never released, not when the row unloads either: this process may still be writing its conversations. */
export function lockForLife(file: string): void {
  const database = open(file, false)
  database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
  // A collected handle would drop the lock.
  const global = globalThis as { [HELD]?: DatabaseSync[] }
  global[HELD] = [...(global[HELD] ?? []), database]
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

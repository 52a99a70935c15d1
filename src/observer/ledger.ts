// The ledger file. Each batch ends in a stats line; one that a crash or a full disk cut short is taken off again.

import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  ftruncateSync,
  lstatSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  writeSync,
} from 'node:fs'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import { loopxStateRoot, usualRoots } from '../platform/runtime/paths.ts'
import { type Env, expandHome } from '../platform/system/environment.ts'
import { sha256 } from '../platform/system/hash.ts'
import { orUndefined } from '../wire/failure.ts'
import { LEDGER_FOLDER, MAX_BUFFER_BOUND, type ObserverConfig } from '../wire/observer/config.ts'
import { OWN_ENVELOPE_START } from './records.ts'

// Not O_APPEND: Windows cannot truncate through such a handle. It also lacks the last two flags.
const FLAGS = constants.O_RDWR | constants.O_CREAT | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0)
const APPEND = process.platform === 'win32' ? 0 : constants.O_APPEND
/** Longer than any record. */
const LINE_BYTES = 4096

/** A ledger as our last batch left it. */
export interface LedgerEnd {
  path: string
  inode: number
  size: number
}

/** Appends `batch(continued)`. `continued` is false unless the file still holds everything up to `last`. */
export function appendBatch(
  path: string,
  last: LedgerEnd | undefined,
  batch: (continued: boolean) => string,
): LedgerEnd {
  if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false) throw linkRefusal()
  const file = openSync(path, FLAGS | APPEND, 0o600)
  try {
    const stats = fstatSync(file)
    // Checked again now that it is open, in case a folder was swapped for a link meanwhile.
    const unlinked = realpathSync.native(path) === path && lstatSync(path).ino === stats.ino
    if (!stats.isFile() || stats.nlink !== 1 || !unlinked) throw linkRefusal()

    const continued = last?.path === path && last.inode === stats.ino && last.size <= stats.size
    const size = continued && last.size === stats.size ? stats.size : mend(file, stats.size)
    const bytes = Buffer.from(batch(continued))
    try {
      for (let done = 0; done < bytes.length; ) done += writeSync(file, bytes, done, bytes.length - done, size + done)
    } catch (error) {
      ftruncateSync(file, size)
      throw error
    }
    return { path, inode: stats.ino, size: size + bytes.length }
  } finally {
    closeSync(file)
  }
}

/** Removes a torn last line, and our envelopes that no stats line follows. Returns the new size. */
function mend(file: number, size: number): number {
  let end = size
  for (let lines = 0; end > 0 && lines <= MAX_BUFFER_BOUND; lines++) {
    const line = lineBefore(file, end)
    const ended = line.endsWith('\n')
    if (!line.startsWith(OWN_ENVELOPE_START) && (ended || isRecord(line))) {
      if (end < size) ftruncateSync(file, end)
      return ended ? end : end + writeSync(file, '\n', end)
    }
    end -= line.length
  }
  // No batch is that long, so no crash of ours left this.
  if (end > 0) return size
  ftruncateSync(file, 0)
  return 0
}

/** The line that ends at `end`, or its last part, with one character for each byte. */
function lineBefore(file: number, end: number): string {
  const bytes = Buffer.alloc(Math.min(end, LINE_BYTES))
  readSync(file, bytes, 0, bytes.length, end - bytes.length)
  return bytes.toString('latin1', bytes.subarray(0, -1).lastIndexOf('\n') + 1)
}

function isRecord(line: string): boolean {
  return typeof orUndefined(() => JSON.parse(line)) === 'object'
}

/** Why we will not write there, with the cure. Safe to print. */
export class Refusal extends Error {}

const linkRefusal = (): Refusal =>
  new Refusal('The ledger, or a folder above it, is a link or a special file. Remove it.')

const isWithin = (folder: string, path: string): boolean => join(path, sep).startsWith(join(folder, sep))

/** Resolves links in the part of `path` that exists. */
function real(path: string): string {
  if (existsSync(path)) return realpathSync.native(path)
  return dirname(path) === path ? path : join(real(dirname(path)), basename(path))
}

/**
 * The ledger's real path, with its folders made. Undefined while LoopX has no state root in use: making one could
 * change which root the launcher picks, or leave LoopX with state in both of its default roots, which it refuses.
 */
export function prepareLedger(config: ObserverConfig, cwd: string | undefined, env: Env): string | undefined {
  const folder = config.ledgerDir
    ? chosenFolder(resolve(expandHome(config.ledgerDir, env)), cwd)
    : usualFolder(cwd, env)
  if (!folder) return undefined
  if (usualRoots(env).some((root) => !existsSync(join(root, 'registry.global.json')) && isWithin(real(root), folder))) {
    return undefined
  }
  const byGoal = join(folder, 'by-goal')
  makeUnlinked(byGoal)
  if (lstatSync(join(folder, `${config.goalId.replaceAll(':', '_')}.ndjson`), { throwIfNoEntry: false })) {
    throw new Refusal(
      `The goal has a ledger under LoopX's older name, and LoopX refuses to read two. Move it out of ${LEDGER_FOLDER}.`,
    )
  }
  return join(byGoal, `${sha256(config.goalId)}.ndjson`)
}

function usualFolder(cwd: string | undefined, env: Env): string | undefined {
  if (!cwd) return undefined
  const root = loopxStateRoot(cwd, env)
  return existsSync(root) ? join(realpathSync.native(root), LEDGER_FOLDER) : undefined
}

/** The user's own links lead where they like, up to the project's door. */
function chosenFolder(path: string, cwd: string | undefined): string | undefined {
  if (!cwd) return real(path)
  const project = real(resolve(cwd))
  const above = (at: string): string[] => (dirname(at) === at ? [at] : [...above(dirname(at)), at])
  const door = above(path).find((at) => isWithin(project, real(at)))
  if (!door) return real(path)
  const folder = join(real(door), relative(door, path))
  const localRoot = join(project, '.loopx', 'runtime')
  return isWithin(localRoot, folder) && !existsSync(localRoot) ? undefined : folder
}

/** Makes a folder and its parents, unless a link is on the way. */
function makeUnlinked(folder: string): void {
  const stats = lstatSync(folder, { throwIfNoEntry: false })
  if (stats) {
    if (!stats.isDirectory() || realpathSync.native(folder) !== folder) throw linkRefusal()
    return
  }
  if (dirname(folder) !== folder) makeUnlinked(dirname(folder))
  mkdirSync(folder, { mode: 0o700 })
}

// The ledger file. Each batch ends in a stats line; one that a crash or a full disk cut short is taken off again.
import {
  closeSync,
  constants,
  fstatSync,
  ftruncateSync,
  lstatSync,
  openSync,
  readSync,
  realpathSync,
  writeSync,
} from 'node:fs'
import { MAX_BUFFER_BOUND } from '../wire/observer/config.ts'
import { linkRefusal } from './place.ts'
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
  try {
    return typeof JSON.parse(line) === 'object'
  } catch {
    return false
  }
}

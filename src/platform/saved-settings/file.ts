// What the page's Settings section has saved, format 1: for each row, values as its config would hold them.
import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { chmod, copyFile, mkdir } from 'node:fs/promises'
import { basename, dirname } from 'node:path'
import { z } from 'zod'
import { Failure } from '../../wire/failure.ts'
import { decodeText, replaceFile } from '../system/files.ts'
import { withLock } from '../system/lock.ts'

/** Loose, so that a save keeps what a later release has added. */
const Stored = z.looseObject({ version: z.literal(1), rows: z.record(z.string(), z.record(z.string(), z.unknown())) })
export type Stored = z.infer<typeof Stored>

export const NOTHING_SAVED: Stored = { version: 1, rows: {} }

/** A Failure for a file that cannot be read or understood. */
export function readStored(file: string): Stored | Failure {
  try {
    return Stored.parse(JSON.parse(decodeText(readFileSync(file), basename(file))), { jitless: true })
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return NOTHING_SAVED
    return new Failure(
      'settings_damaged',
      `loopx-plugin/settings.json in DSH_HOME cannot be read (${causeOf(error)}), so the settings that were last read apply, or else the defaults.`,
      'Correct it, or save again in Settings, which keeps a copy of it.',
    )
  }
}

/** Not the parser's own words, which quote the text. */
function causeOf(error: unknown): string {
  if (error instanceof z.ZodError) return 'it needs "version": 1 and "rows"'
  if (!(error instanceof SyntaxError)) return (error as NodeJS.ErrnoException).code ?? 'no reason'
  const line = /\(line (\d+) column \d+\)$/.exec(error.message)?.[1]
  return line ? `line ${line} is not JSON` : 'it is not JSON'
}

export function writeStored(file: string, stored: Stored): Promise<void> {
  return replaceFile(file, `${JSON.stringify(stored, null, 2)}\n`, 0o600)
}

/** Resolves with the copy's name. */
export async function keepDamagedCopy(file: string): Promise<string> {
  const copy = `${file}.damaged-${randomUUID().slice(0, 8)}`
  await copyFile(file, copy)
  await chmod(copy, 0o600)
  return basename(copy)
}

/** One writer at a time, among all the DSH processes of a home. */
export async function withFileLocked<T>(file: string, signal: AbortSignal, job: () => Promise<T>): Promise<T> {
  await mkdir(dirname(file), { recursive: true, mode: 0o700 })
  return withLock(`${file}.lock`, signal, job)
}

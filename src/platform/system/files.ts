import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, renameSync, writeFileSync } from 'node:fs'
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises'
import path, { dirname, type PlatformPath } from 'node:path'
import type { z } from 'zod'
import { Failure, orUndefined } from '../../wire/failure.ts'

/** A folder's entries; none when it cannot be read. */
export function namesIn(folder: string): string[] {
  return orUndefined(() => readdirSync(folder)) ?? []
}

/** `path`, or the closest folder above it that exists. */
export function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path))
}

/** Without links, and in the case that the disk has. One that is not there keeps its name. */
export function realFolder(folder: string): string {
  return orUndefined(() => realpathSync.native(folder)) ?? folder
}

export function readText(path: string): Promise<string | undefined> {
  return readFile(path, 'utf8').catch(() => undefined)
}

export function readTextSync(path: string): string | undefined {
  return orUndefined(() => readFileSync(path, 'utf8'))
}

/**
 * The one way from a person's file to text: UTF-8, or UTF-16 by its BOM. A line that is neither is named in a Failure.
 * `partRead` is for another program's file, where a comment in any encoding does no harm.
 */
export function decodeText(data: Buffer, name: string, partRead = (line: string): string => line): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[data.toString('hex', 0, 2)]
  const text = new TextDecoder(encoding).decode(data)
  // UTF-16 without a BOM is often valid UTF-8, but for its NULs.
  const damaged = text.split('\n').findIndex((line) => /[\uFFFD\0]/.test(partRead(line)))
  if (damaged < 0) return text
  const hint = 'Retype or delete that line, and save the file as UTF-8.'
  throw new Failure('not_text', `Line ${damaged + 1} of ${name} is not UTF-8 text.`, hint)
}

/** Undefined when the text is absent, not JSON or of another shape. */
export function parseJson<S extends z.ZodType>(schema: S, text: string | undefined): z.output<S> | undefined {
  // zod would first compile a parser, which pays only for a schema in constant use.
  return orUndefined(() => schema.safeParse(JSON.parse(text ?? ''), { jitless: true }).data)
}

/** Readers see the old file or the new one, whole. */
export async function replaceFile(path: string, contents: string | Buffer, mode = 0o644): Promise<void> {
  const aside = `${path}.${randomUUID()}.tmp`
  await mkdir(dirname(path), { recursive: true })
  try {
    await writeFile(aside, contents, { mode, flush: true })
    await rename(aside, path)
  } finally {
    await rm(aside, { force: true })
  }
}

/** The same for a file that only its owner may read, where nothing may happen before it is written. */
export function replacePrivateFileSync(path: string, text: string, { flush = false } = {}): void {
  const draft = `${path}.${process.pid}.tmp`
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  writeFileSync(draft, text, { mode: 0o600, flush })
  renameSync(draft, path)
}

/** For leftovers: what cannot go now, such as a file that Windows holds open, is swept by a later install. */
export async function discardLeftover(path: string): Promise<void> {
  await rm(path, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined)
}

/** By their names alone. A folder counts as inside itself. */
export function isInside(folder: string, other: string, paths: PlatformPath = path): boolean {
  const way = paths.relative(folder, other)
  return way.split(paths.sep)[0] !== '..' && !paths.isAbsolute(way)
}

/** Whether one is the other, or lies in it, once links are followed. */
export function foldersOverlap(a: string, b: string, paths: PlatformPath = path): boolean {
  const [realA, realB] = [realFolder(a), realFolder(b)]
  return isInside(realA, realB, paths) || isInside(realB, realA, paths)
}

import { constants } from 'node:fs'
import { open, realpath } from 'node:fs/promises'
import { resolve } from 'node:path'
import { isInside } from './files.ts'

const MAX_PROJECT_FILE_BYTES = 8 * 1024 * 1024

/** The text of a regular file inside `root`; empty for anything else. */
export async function readProjectFile(root: string, path: string): Promise<string> {
  const real = await realPathInside(root, path)
  return (real && (await readSmallFile(real, MAX_PROJECT_FILE_BYTES))?.toString()) ?? ''
}

/** The real path of `path`, unless it is missing or leads out of `root`. */
export async function realPathInside(root: string, path: string): Promise<string | undefined> {
  try {
    const realRoot = await realpath(root)
    const named = resolve(root, path)
    // Checked before it is touched as well: on Windows, merely resolving a UNC path contacts that host.
    if (!isInside(root, named) && !isInside(realRoot, named)) return undefined
    const real = await realpath(named)
    return isInside(realRoot, real) ? real : undefined
  } catch {
    return undefined
  }
}

/** A regular file of at most `maxBytes`; undefined for anything else. Never blocks on a FIFO. */
export async function readSmallFile(path: string, maxBytes: number): Promise<Buffer | undefined> {
  const file = await open(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0)).catch(() => undefined)
  if (!file) return undefined
  try {
    const stats = await file.stat()
    if (!stats.isFile() || stats.size > maxBytes) return undefined
    const { buffer, bytesRead } = await file.read(Buffer.alloc(stats.size), 0, stats.size, 0)
    return buffer.subarray(0, bytesRead)
  } catch {
    return undefined
  } finally {
    await file.close().catch(() => undefined)
  }
}

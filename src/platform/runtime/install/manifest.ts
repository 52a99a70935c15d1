import { readFileSync, statSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'
import { setImmediate as breathe } from 'node:timers/promises'
import { z } from 'zod'
import { sha256 } from '../../system/hash.ts'

/** Size and SHA-256 by relative path. */
export type FileList = Record<string, [size: number, sha256: string]>

const isEntry = (entry: unknown): boolean =>
  Array.isArray(entry) && entry.length === 2 && typeof entry[0] === 'number' && typeof entry[1] === 'string'

// Thousands of entries at every start, which `z.record` would copy one by one.
export const FileList = z.custom<FileList>(
  (files) => files instanceof Object && !Array.isArray(files) && Object.values(files).every(isEntry),
)

/** `quick` compares sizes, `full` contents too. */
export type Depth = 'quick' | 'full'

/** For thousands of files the synchronous call is several times cheaper. DSH gets its turn between two. */
async function contents(path: string): Promise<Buffer> {
  await breathe()
  return readFileSync(path)
}

/** Every file in the given subfolders of `root`. */
export async function listFiles(root: string, folders: readonly string[]): Promise<FileList> {
  const files: FileList = {}
  for (const folder of folders) {
    for (const entry of await readdir(join(root, folder), { recursive: true, withFileTypes: true })) {
      if (!entry.isFile()) continue
      const path = join(entry.parentPath, entry.name)
      const data = await contents(path)
      files[relative(root, path)] = [data.length, sha256(data)]
    }
  }
  return files
}

export async function filesMatch(root: string, files: FileList, depth: Depth): Promise<boolean> {
  try {
    // Thousands of files at every start: `Object.entries`, `join` or an asynchronous `stat` would each add to its time.
    for (const name of Object.keys(files)) {
      const { 0: size, 1: hash } = files[name] as FileList[string]
      const path = root + sep + name
      if (statSync(path).size !== size) return false
      if (depth === 'full' && sha256(await contents(path)) !== hash) return false
    }
    return true
  } catch {
    return false
  }
}

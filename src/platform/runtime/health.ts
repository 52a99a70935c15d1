// Whether an install is still as it was recorded. Apart from install/, because every start asks this and few install.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'
import { setImmediate as breathe } from 'node:timers/promises'
import { z } from 'zod'
import type { Env } from '../system/environment.ts'
import { parseJson, readTextSync } from '../system/files.ts'
import { sha256 } from '../system/hash.ts'
import { isExecutable } from './candidates.ts'
import { launcherInPlace } from './launcher.ts'
import { runtimeDir, skillsDir } from './paths.ts'
import { FileList, type Managed, type Receipt, readReceipt } from './receipt.ts'
import { acceptsLoopx, atLeast, MIN_NODE } from './versions.ts'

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

const Manifest = z.object({ schema: z.literal(1), files: FileList })

export async function generationIntact(root: string, { generation }: Managed, depth: Depth): Promise<boolean> {
  const folder = join(root, 'gen', generation)
  const manifest = parseJson(Manifest, readTextSync(join(folder, 'manifest.json')))
  return manifest !== undefined && filesMatch(folder, manifest.files, depth)
}

export function stampOf(path: string): string | undefined {
  const stats = isExecutable(path) ? statSync(path) : undefined
  return stats?.isFile() ? `${stats.size}:${stats.mtimeMs}` : undefined
}

export function pinsOf(env: Env): Receipt['pins'] {
  return { python: env.PYTHON_BIN?.trim() ?? '', loopx: env.LOOPX_BIN?.trim() ?? '' }
}

/**
 * The receipt, if all that it names is in place. Starts no process and writes nothing.
 * The quick check reads synchronously: in a starting DSH, each awaited read would queue behind all of DSH's own work.
 */
export async function healthyReceipt(env: Env, depth: Depth, loopxVersion?: string): Promise<Receipt | undefined> {
  const root = runtimeDir(env)
  const receipt = readReceipt(root)
  if (!receipt?.skills) return undefined
  const { pins, python, node, loopx, skills } = receipt
  const wanted = pinsOf(env)
  const healthy =
    pins.python === wanted.python &&
    pins.loopx === wanted.loopx &&
    isExecutable(python.path) &&
    (!python.target || python.target === realpathSync(python.path)) &&
    existsSync(node.path) &&
    atLeast(node.version, MIN_NODE) &&
    acceptsLoopx(loopx.version, loopxVersion) &&
    launcherInPlace(root, receipt) &&
    (await filesMatch(skillsDir(env), skills, depth)) &&
    (loopx.kind === 'external' ? stampOf(loopx.path) === loopx.stamp : await generationIntact(root, loopx, depth))
  return healthy ? receipt : undefined
}

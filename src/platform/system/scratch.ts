// A private folder under DSH_HOME for one run. It may hold the project's secrets, so none outlives its run for long.
import { randomUUID } from 'node:crypto'
import { chmod, mkdir, readdir, realpath, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { stateFolder } from './dsh-home.ts'
import { discardLeftover, namesIn } from './files.ts'
import { isLocked, withLock } from './lock.ts'

const scratchRoot = (): string => join(stateFolder(), 'scratch')
const lockOf = (folder: string): string => `${folder}.lock`

export async function withScratchFolder<T>(signal: AbortSignal, job: (folder: string) => Promise<T>): Promise<T> {
  await mkdir(scratchRoot(), { recursive: true, mode: 0o700 })
  await sweepScratchFolders()
  const folder = join(await realpath(scratchRoot()), randomUUID().slice(0, 8))
  try {
    return await withLock(lockOf(folder), signal, async () => {
      await mkdir(folder, { mode: 0o700 })
      return job(folder).finally(() => removeFolder(folder))
    })
  } finally {
    await discardLeftover(lockOf(folder))
  }
}

/** Removes what a DSH that was killed left behind. A folder is made only once its lock is held. */
export async function sweepScratchFolders(): Promise<void> {
  for (const name of namesIn(scratchRoot())) {
    const folder = join(scratchRoot(), name)
    if (name.endsWith('.lock') || isLocked(lockOf(folder))) continue
    await removeFolder(folder)
    await discardLeftover(lockOf(folder))
  }
}

async function removeFolder(folder: string): Promise<void> {
  try {
    await rm(folder, { recursive: true, force: true })
  } catch {
    // A check may leave folders that are read-only, as Go's module cache is.
    await makeWritable(Buffer.from(folder)).catch(() => undefined)
    await discardLeftover(folder)
  }
}

async function makeWritable(folder: Buffer): Promise<void> {
  await chmod(folder, 0o700)
  for (const entry of await readdir(folder, { withFileTypes: true, encoding: 'buffer' })) {
    if (entry.isDirectory()) await makeWritable(Buffer.concat([folder, Buffer.from('/'), entry.name]))
  }
}

import { access, constants, mkdir, statfs } from 'node:fs/promises'
import { Failure, type Hint, hasFailureCode } from '../../../wire/failure.ts'
import { nearestExisting } from '../../system/files.ts'

const FULL_BELOW_BYTES = 1024 * 1024

export function diskFull(): Failure {
  const hint: Hint = ({ retry }) =>
    `Free about 200 MB, or set DSH_AGENTS_HOME to a folder on another disk; then run ${retry}.`
  return new Failure('disk_full', 'The disk is full.', hint)
}

/** A file system error as the Failure that a person can act on. Any other error is returned as it is. */
export function explainStorage(error: unknown): unknown {
  const code = (error as NodeJS.ErrnoException | undefined)?.code ?? ''
  if (['ENOSPC', 'EDQUOT'].includes(code)) return diskFull()
  if (!['EROFS', 'EACCES', 'EPERM', 'ENOTDIR', 'EEXIST'].includes(code)) return error
  const hint: Hint = ({ retry }) =>
    `Make it a writable folder and run ${retry}, or set DSH_AGENTS_HOME to one and restart DSH.`
  const message = `Cannot write under DSH_AGENTS_HOME, by default ~/.agents (${code}).`
  return new Failure('home_unwritable', message, hint, { cause: error })
}

/** A child that runs out of room seldom says so in words that we know, so look at the disk before cleaning up. */
export async function blameFullDisk<T>(folder: string, job: () => Promise<T>): Promise<T> {
  try {
    return await job()
  } catch (error) {
    if (!hasFailureCode(error, 'installer_failed', 'loopx_unusable', 'skills_failed')) throw error
    const disk = await statfs(folder).catch(() => undefined)
    throw disk?.blocks && disk.bavail * disk.bsize < FULL_BELOW_BYTES ? diskFull() : error
  }
}

export async function ensureWritable(folder: string): Promise<void> {
  // Asked first, because a recursive mkdir reports a read-only mount as ENOENT.
  await access(nearestExisting(folder), constants.W_OK)
  await mkdir(folder, { recursive: true })
}

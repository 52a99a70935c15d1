// A wheelhouse for another machine: LoopX, what it needs, pip, and SHA256SUMS in sha256sum's format.

import { mkdir, mkdtemp, readFile, rename } from 'node:fs/promises'
import { join } from 'node:path'
import { Failure } from '../../../wire/failure.ts'
import { decodeText, discardLeftover, namesIn, replaceFile } from '../../system/files.ts'
import { sha256 } from '../../system/hash.ts'
import type { InstallRequest } from '../index.ts'
import { findPython } from '../python.ts'
import { parsePin } from '../versions.ts'
import { ensureWritable } from './failures.ts'
import { fetchWheels } from './installers.ts'
import { downloadPip } from './pip.ts'
import { bestWheel } from './wheels.ts'

const SUMS = 'SHA256SUMS'

export interface Bundle {
  loopx: string
  files: string[]
  notes: string[]
}

/** Adds to what `folder` holds, and only once every download is whole. */
export async function writeWheelhouse(folder: string, options: InstallRequest): Promise<Bundle> {
  const { env, signal, indexUrl, onProgress } = options
  const loopxVersion = parsePin(options.loopxVersion)
  const python = await findPython(options)
  let stage: string | undefined
  try {
    await ensureWritable(folder)
    stage = await mkdtemp(join(folder, '.dsh-loopx-'))
    const wheels = join(stage, 'wheels')
    const pip = { python: python.path, scratch: join(stage, 'tmp'), env, signal }
    await mkdir(pip.scratch)
    onProgress?.('Downloading LoopX')
    await fetchWheels(pip, wheels, indexUrl, { loopxVersion })
    const { version } = bestWheel(wheels, 'the package index', loopxVersion)
    onProgress?.('Downloading pip')
    const notes = (await downloadPip(pip, wheels, indexUrl))
      ? []
      : ['No pip wheel could be downloaded. A LoopX that has no dependencies installs without one.']
    const files = namesIn(wheels).sort()
    await moveInWithSums(files, wheels, folder)
    return { loopx: version, files: [...files, SUMS], notes }
  } catch (error) {
    throw explainUnwritable(error, folder)
  } finally {
    if (stage) await discardLeftover(stage)
  }
}

/** The sums of older files are carried over unread: hashing them again would bless any that has been damaged. */
async function moveInWithSums(files: string[], from: string, to: string): Promise<void> {
  const before = decodeText(await readFile(join(to, SUMS)).catch(() => Buffer.alloc(0)), SUMS)
  const lines = before.split(/\r?\n/).filter((line) => line.trim() && !files.some((name) => line.trim().endsWith(name)))
  for (const name of files) lines.push(`${sha256(await readFile(join(from, name)))}  ${name}`)
  await replaceFile(join(to, SUMS), `${lines.join('\n')}\n`)
  for (const name of files) await rename(join(from, name), join(to, name))
}

function explainUnwritable(error: unknown, folder: string): unknown {
  const { code, syscall } = error as NodeJS.ErrnoException
  if (syscall || code === 'disk_full') {
    return new Failure('bundle_unwritable', `Cannot write in ${folder} (${code}).`, 'Name a writable folder with room.')
  }
  return error
}

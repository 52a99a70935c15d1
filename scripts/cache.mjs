// Where downloaded tools, hosts and wheels live. Runs on Node 20 with no dependencies.
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'

export const ROOT = realpathSync(fileURLToPath(new URL('..', import.meta.url)))

/** DSH's sandbox gives the model's shell an empty /tmp, so nothing that it must run can live there. */
export const hiddenBySandbox = (path) => /^(\/private)?\/tmp\//.test(realpathSync(path))

function cacheFolder() {
  const elsewhere = `/var/tmp/dsh-loopx-plugin-cache-${userInfo().uid}`
  const folder = hiddenBySandbox(ROOT) ? elsewhere : join(ROOT, '.cache')
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  return realpathSync(folder)
}

export const CACHE = cacheFolder()

/**
 * The folder `parent/name`, filled once by `build(folder)` however many processes ask.
 * It is built in place, because virtual and conda environments cannot be moved.
 */
export async function cached(name, build, parent = CACHE) {
  const folder = join(parent, name)
  const ready = join(folder, '.ready')
  const lock = `${folder}.lock`
  while (!existsSync(ready)) {
    if (!takeLock(lock)) {
      await sleep(200)
      continue
    }
    try {
      if (existsSync(ready)) break
      rmSync(folder, { recursive: true, force: true })
      await build(folder)
      writeFileSync(ready, '')
    } finally {
      rmSync(lock, { force: true })
    }
  }
  return folder
}

function takeLock(lock) {
  try {
    writeFileSync(lock, String(process.pid), { flag: 'wx' })
    return true
  } catch (error) {
    if (error.code !== 'EEXIST') throw error
  }
  try {
    process.kill(Number(readFileSync(lock, 'utf8')), 0)
  } catch (error) {
    if (error.code === 'ESRCH') rmSync(lock, { force: true })
  }
  return false
}

// How `loopx-goal` gets the plugin's attention in mid-command. Its sandbox can write only the project, so it rings with
// an empty file there. The plugin renames that when it hears, and removes it when it has done.
import { existsSync } from 'node:fs'
import { mkdir, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { poll } from '../../wire/waiting.ts'
import { sha256 } from '../system/hash.ts'
import { realPathInside } from '../system/untrusted-file.ts'

const LOOK_MS = 50
/** Nobody listens between tool calls, when a background job may ring. */
const HEARD_WITHIN_MS = 5000
const DONE_WITHIN_MS = 600_000

export const bellOf = (folder: string, conversationId: string): string =>
  join(folder, '.loopx', `bell-${sha256(conversationId).slice(0, 12)}`)

const heard = (bell: string): string => `${bell}.heard`

/** Resolves when the plugin has done, or has not heard. */
export async function ring(bell: string): Promise<void> {
  await mkdir(dirname(bell), { recursive: true })
  await writeFile(bell, '')
  await untilGone(bell, HEARD_WITHIN_MS)
  if (existsSync(bell)) await rm(bell, { force: true })
  else await untilGone(heard(bell), DONE_WITHIN_MS)
}

function untilGone(file: string, withinMs: number): Promise<void> {
  const look = async (): Promise<number | undefined> => (existsSync(file) ? LOOK_MS : undefined)
  return poll(AbortSignal.timeout(withinMs), look, (ms) => sleep(ms))
}

/** Until `signal` aborts. Of several listeners, one hears each ring. */
export function listen(bell: string, signal: AbortSignal, answer: () => Promise<void>): Promise<void> {
  return poll(signal, async () => {
    if (existsSync(bell) && (await claim(bell))) await answer().finally(() => rm(heard(bell), { force: true }))
    return LOOK_MS
  })
}

async function claim(bell: string): Promise<boolean> {
  if (!(await realPathInside(dirname(dirname(bell)), dirname(bell)))) return false
  return rename(bell, heard(bell)).then(
    () => true,
    () => false,
  )
}

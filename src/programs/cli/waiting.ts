import { setTimeout as sleep } from 'node:timers/promises'
import { poll } from '../../wire/waiting.ts'

export const NEVER = new AbortController().signal

/** With Node's own timer, which keeps the command alive. */
export function waitUntil(isOver: () => boolean | Promise<boolean>, everyMs = 100): Promise<void> {
  return poll(
    NEVER,
    async () => ((await isOver()) ? undefined : everyMs),
    (ms) => sleep(ms),
  )
}

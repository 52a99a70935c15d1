// What a goal's turns asked while nobody was there, kept for the morning: `unanswered-v1/<conversation>.jsonl`.
import { appendFile, mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { stateFolder } from '../platform/system/dsh-home.ts'
import { parseJson, readText } from '../platform/system/files.ts'

/** `text` is redacted, and absent if it could not be. */
const Unanswered = z.object({ time: z.number(), kind: z.enum(['approval', 'question']), text: z.string().optional() })
export type Unanswered = z.infer<typeof Unanswered>

const folder = (): string => join(stateFolder(), 'unanswered-v1')
const fileOf = (sessionId: string): string => join(folder(), `${encodeURIComponent(sessionId)}.jsonl`)

export async function keepUnanswered(sessionId: string, request: Unanswered): Promise<void> {
  await mkdir(folder(), { recursive: true, mode: 0o700 })
  // The line break comes first, so a line that a crash cut short spoils no other.
  await appendFile(fileOf(sessionId), `\n${JSON.stringify(request)}`, { mode: 0o600 })
}

export async function readUnanswered(sessionId: string, since: number): Promise<Unanswered[]> {
  const lines = ((await readText(fileOf(sessionId))) ?? '').split('\n')
  return lines.flatMap((line) => parseJson(Unanswered, line) ?? []).filter(({ time }) => time >= since)
}

// What the model says with `loopx-goal explain`. LoopX has no place for it, so it lies in a file of ours beside LoopX's.
import { appendFile, mkdir } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { parseJson } from '../system/files.ts'
import { readProjectFile } from '../system/untrusted-file.ts'

const FILE = join('.loopx', 'explanations.jsonl')

const Line = z.object({ version: z.literal(1), goalId: z.string(), time: z.number(), text: z.string() })
type Line = z.infer<typeof Line>

export async function addExplanation(folder: string, goalId: string, text: string): Promise<void> {
  const line: Line = { version: 1, goalId, time: Date.now(), text }
  await mkdir(dirname(join(folder, FILE)), { recursive: true })
  await appendFile(join(folder, FILE), `${JSON.stringify(line)}\n`)
}

/** Their texts are not redacted. */
export async function readExplanations(folder: string, goalId: string): Promise<Line[]> {
  const lines = (await readProjectFile(folder, FILE)).split('\n').flatMap((line) => parseJson(Line, line) ?? [])
  return lines.filter((line) => line.goalId === goalId)
}

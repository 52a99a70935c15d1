// Goal records on disk: `goals-v1/<conversation>/<goalSeq>.json`. Reading them opens no log and starts no process.
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as breathe } from 'node:timers/promises'
import { stateFolder } from '../platform/system/dsh-home.ts'
import { namesIn, parseJson, replacePrivateFileSync } from '../platform/system/files.ts'
import { GoalRecord } from '../wire/report/goal-record.ts'

const root = (): string => join(stateFolder(), 'goals-v1')

export function writeRecord(record: GoalRecord): void {
  const file = join(root(), encodeURIComponent(record.sessionId), `${record.goalSeq}.json`)
  replacePrivateFileSync(file, JSON.stringify(record))
}

/** The conversation's present or last goal. */
export function readLastRecord(sessionId: string): GoalRecord | undefined {
  return readFiles(filesIn(join(root(), encodeURIComponent(sessionId))).slice(-1))[0]
}

/** Every goal of this home, the newest first. */
export async function readAllRecords(): Promise<GoalRecord[]> {
  const records: GoalRecord[] = []
  for (const name of namesIn(root())) {
    records.push(...readFiles(filesIn(join(root(), name))))
    await breathe()
  }
  return records.sort((a, b) => b.startedAt - a.startedAt)
}

/** The oldest first. */
function filesIn(folder: string): string[] {
  return namesIn(folder)
    .filter((name) => /^\d+\.json$/.test(name))
    .sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10))
    .map((name) => join(folder, name))
}

/** A page asks for every goal every few seconds, so a file is parsed again only when it has changed. */
const parsed = new Map<string, { stamp: string; record: GoalRecord | undefined }>()

function readFiles(files: readonly string[]): GoalRecord[] {
  return files.flatMap((file) => {
    try {
      const { ino, mtimeMs, size } = statSync(file)
      const stamp = `${ino}:${mtimeMs}:${size}`
      if (parsed.get(file)?.stamp !== stamp)
        parsed.set(file, { stamp, record: parseJson(GoalRecord, readFileSync(file, 'utf8')) })
      return parsed.get(file)?.record ?? []
    } catch {
      return []
    }
  })
}

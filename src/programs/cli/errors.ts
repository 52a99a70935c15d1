import { z } from 'zod'
import type { DoctorCheck } from '../../platform/runtime/checks.ts'
import type { Env } from '../../platform/system/environment.ts'
import { errorLogFiles } from '../../platform/system/error-log.ts'
import { parseJson, readText } from '../../platform/system/files.ts'

const RECENT_DAYS = 7
const MAX_SHOWN = 5

/** Any program of the user's can write to the log, and a terminal obeys control characters. */
const Printable = z.string().regex(/^\P{Cc}*$/u)
const Entry = z.object({
  schema: z.literal(1),
  at: z.iso.datetime(),
  where: Printable,
  kind: Printable,
  frames: z.array(Printable),
})

async function readErrorLog(env: Env): Promise<z.infer<typeof Entry>[]> {
  const texts = await Promise.all(errorLogFiles(env).map(readText))
  return texts.flatMap((text) => text?.split('\n') ?? []).flatMap((line) => parseJson(Entry, line) ?? [])
}

export const errorsCheck: DoctorCheck = {
  id: 'errors',
  async run({ env }) {
    const since = Date.now() - RECENT_DAYS * 24 * 3600_000
    const recent = (await readErrorLog(env)).filter(({ at }) => Date.parse(at) > since)
    if (recent.length === 0) return { status: 'ok', detail: `No unexpected error in the last ${RECENT_DAYS} days.` }
    const shown = recent.slice(-MAX_SHOWN).reverse()
    const lines = [
      `Unexpected errors in the last ${RECENT_DAYS} days: ${recent.length}. The latest come first.`,
      ...shown.flatMap(({ at, where, kind, frames }) => [
        `${at} ${kind} in ${where}`,
        ...frames.map((frame) => `  at ${frame}`),
      ]),
    ]
    const cure = `Include these lines when you report the fault. The log is ${errorLogFiles(env)[1]}.`
    return { status: 'warn', code: 'unexpected_errors', detail: lines.join('\n'), cure }
  },
}

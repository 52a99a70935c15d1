// The one way in which `loopx-goal` asks LoopX to change something, and the refusal with which a verb gives up.
import { helperStalled, jsonOf, run } from '../../platform/loopx/ask.ts'
import type { Project } from '../../platform/loopx/types.ts'
import { clip } from '../../wire/text.ts'

/** Says to the model, in plain words, why nothing more was done and what to do. */
export class Refusal extends Error {
  static readonly RUN_AGAIN = 'The same command is safe to run again. If it fails twice, tell the person what it said.'
}

const MAX_ERROR_CHARS = 300

/** LoopX's reply, whatever it says. Its words are the model's to read, unlike in the plugin's own calls. */
export type Reply = Record<string, unknown>

export async function attempt(project: Project, args: readonly string[]): Promise<Reply> {
  const once = async (): Promise<Reply> => {
    const result = await run(project, args)
    return jsonOf(result) ?? { ok: false, error: result.stderr.trim().split('\n').at(-1) }
  }
  const reply = await once()
  return helperStalled(reply) ? once() : reply
}

/** `purpose` completes "LoopX refused to ...". */
export async function change(project: Project, purpose: string, args: readonly string[]): Promise<Reply> {
  const reply = await attempt(project, args)
  if (reply.ok !== true) throw refusalOf(purpose, reply)
  return reply
}

export function refusalOf(purpose: string, reply: Reply): Refusal {
  return new Refusal(`LoopX refused to ${purpose}: ${wordsOf(reply)} ${Refusal.RUN_AGAIN}`)
}

export function wordsOf({ error, reason }: Reply): string {
  return `${clip(String(error ?? reason ?? 'it gave no reason'), MAX_ERROR_CHARS).replace(/\.$/, '')}.`
}

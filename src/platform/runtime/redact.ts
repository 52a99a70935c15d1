import { z } from 'zod'
import { parseJson } from '../system/files.ts'
import type { Runtime } from './types.ts'

const Answer = z.object({ text: z.string() })

/** `text` without its secrets, or undefined if that could not be done: never the text as it was. */
export async function redact(runtime: Runtime, text: string, signal?: AbortSignal): Promise<string | undefined> {
  return (await redactAll(runtime, [text], signal))?.[0]
}

/** The same for many texts, in one process. */
export async function redactAll(
  runtime: Pick<Runtime, 'python'>,
  texts: readonly string[],
  signal?: AbortSignal,
): Promise<string[] | undefined> {
  const input = texts.map((text, id) => `${JSON.stringify({ id, text })}\n`).join('')
  const result = await runtime.python('redact.py', ['--jsonl'], { input, signal }).catch(() => signal?.throwIfAborted())
  const answers = (result?.stdout ?? '').split('\n').flatMap((line) => parseJson(Answer, line)?.text ?? [])
  return answers.length === texts.length ? answers : undefined
}

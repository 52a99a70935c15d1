// One request to a model, outside any conversation: it has no tools, and is in no log.
import { randomUUID } from 'node:crypto'
import type { Context } from '../types.ts'
import { Answer, usageOf } from './meter.ts'
import type { Chunk, Route, Usage } from './requests.ts'

export interface SideCall extends Route {
  system: string
  text: string
  signal: AbortSignal
}

export interface SideReply {
  /** Whether the model finished its answer. */
  isWhole: boolean
  text: string
  /** Undefined where it was not billed. */
  usage: Usage | undefined
}

/** A provider's failure and an abort both resolve. Given a `sessionId`, newer hosts would send the log along. */
export async function askModel(ctx: Context, { text, ...call }: SideCall): Promise<SideReply> {
  const llm = ctx.get('llm') as { stream(request: object): AsyncIterable<Chunk> }
  const message = { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source: { kind: 'user' } }
  const request = { ...call, messages: [message] }
  const answer = new Answer()
  const reply = { isWhole: false, text: '' }
  for await (const chunk of llm.stream(request)) {
    answer.add(chunk)
    if (chunk.type === 'text-delta') reply.text += chunk.text
    else if (chunk.type === 'finish') reply.isWhole = chunk.reason?.kind === 'stop'
  }
  return { ...reply, usage: usageOf(request, answer) }
}

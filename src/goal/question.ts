// What a conversation is waiting to be told, for the page and /loopx-status.
import { askedBy } from '../platform/host/loop/asking.ts'
import type { GoalReader } from '../platform/loopx/reader.ts'
import { redact } from '../platform/runtime/redact.ts'
import type { Runtime } from '../platform/runtime/types.ts'
import type { Conversation } from '../turns/conversation.ts'
import type { Question } from '../wire/board/wire.ts'
import { clip } from '../wire/text.ts'

const MAX_CHARS = 2000
const RETRY_MS = 60_000

/** Redacting starts Python, and a page asks again and again. */
const lastShown = new WeakMap<Conversation, { raw: string; text: string | undefined; time: number }>()

/** The goal's first open gate, or the request whose card a crash took off the page. */
export async function readQuestion(
  conversation: Conversation,
  reader: GoalReader,
  runtime: Runtime,
): Promise<Question | undefined> {
  const found = await findQuestion(conversation, reader)
  if (!found) return undefined
  const last = lastShown.get(conversation)
  if (last?.raw !== found.text || (last.text === undefined && Date.now() > last.time + RETRY_MS)) {
    const safe = await redact(runtime, found.text)
    lastShown.set(conversation, { raw: found.text, text: safe && clip(safe, MAX_CHARS), time: Date.now() })
  }
  return { ...found, text: lastShown.get(conversation)?.text }
}

async function findQuestion(
  { status: { reason }, journal: { goal }, history, agent }: Conversation,
  reader: GoalReader,
): Promise<{ gateId?: string; text: string } | undefined> {
  if (reason === 'needs_gate' && goal) {
    const gate = (await reader.plan(goal)).questions.find(({ open }) => open)
    return gate && { gateId: gate.id, text: gate.text }
  }
  const cardIsGone = (reason === 'needs_answer' || reason === 'needs_approval') && agent.status !== 'running'
  const call = cardIsGone ? history.last?.waitingIn : undefined
  return call && { text: askedBy(call) }
}

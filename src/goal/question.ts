// What a conversation is waiting to be told, for the page and /loopx-status.
import { askedBy } from '../platform/host/loop/asking.ts'
import { type Runtime, redact } from '../platform/runtime/index.ts'
import type { Question } from '../wire/board/wire.ts'
import { clip } from '../wire/text.ts'
import type { GoalKeeper } from './keeper.ts'

const MAX_CHARS = 2000
const RETRY_MS = 60_000

/** Redacting starts Python, and a page asks again and again. */
const lastShown = new WeakMap<GoalKeeper, { raw: string; text: string | undefined; time: number }>()

/** The goal's first open gate, or the request whose card a crash took off the page. */
export async function readQuestion(keeper: GoalKeeper, runtime: Runtime): Promise<Question | undefined> {
  const found = await findQuestion(keeper)
  if (!found) return undefined
  const last = lastShown.get(keeper)
  if (last?.raw !== found.text || (last.text === undefined && Date.now() > last.time + RETRY_MS)) {
    const safe = await redact(runtime, found.text)
    lastShown.set(keeper, { raw: found.text, text: safe && clip(safe, MAX_CHARS), time: Date.now() })
  }
  return { ...found, text: lastShown.get(keeper)?.text }
}

async function findQuestion({
  goal,
  reader,
  conversation,
}: GoalKeeper): Promise<{ gateId?: string; text: string } | undefined> {
  const { history, agent } = conversation
  const { reason } = conversation.status
  if (reason === 'needs_gate' && goal?.loopx) {
    const gate = (await reader.plan(goal.loopx)).questions.find(({ open }) => open)
    return gate && { gateId: gate.id, text: gate.text }
  }
  const cardIsGone = (reason === 'needs_answer' || reason === 'needs_approval') && agent.status !== 'running'
  const call = cardIsGone ? history.last?.waitingIn : undefined
  return call && { text: askedBy(call) }
}

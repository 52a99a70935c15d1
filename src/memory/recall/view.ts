// Recall as the panel shows it: the very text, where each note stands, and what is sent although it was withdrawn.
import { liveAgent } from '../../platform/host/loop/agents.ts'
import { sentHistory } from '../../platform/host/prompt/history.ts'
import type { Context } from '../../platform/host/types.ts'
import type { Note, RecallView, Scope, Standing } from '../../wire/memory/wire.ts'
import type { Quotes, Value } from '../protocol.ts'
import type { Memory } from '../types.ts'
import { PATIENCE } from '../worker.ts'
import { quotesInHistory, quotesInPrompt } from './quotes.ts'
import { itemsOfSection, noteBudgets, roomIn } from './section.ts'
import type { RecallDescription, RecallState } from './state.ts'

type Row = Memory & { ctx: Context; recall: RecallState }

const NEVER_SENT: readonly RecallView['prompt'][] = ['off', 'subagent', 'dropped']

/** `notes` are those that apply here, or undefined when the store is not answering. */
export async function viewRecall(
  { ctx, recall, settings, worker, breakers }: Row,
  sessionId: string,
  notes: Record<Scope, Note[]> | undefined,
): Promise<RecallView> {
  const described = recall.describe(sessionId)
  const { section, ...status } = described
  const view = { ...status, text: '', standings: {}, withdrawn: { inPrompt: 0, inHistory: 0 } }
  if (!notes) return view

  const session = liveAgent(ctx, sessionId)?.session
  const place = { session: sessionId, cwd: session?.header.cwd }
  const sent = section?.text ?? ''
  const countWithdrawn = async (quotes: Quotes): Promise<number> =>
    (await worker.ask('recall.withdrawn', { ...place, ...quotes }, PATIENCE)).count
  const details = await breakers.attempt('panel', async () => {
    const [{ text }, next, inPrompt, inHistory] = await Promise.all([
      // A word in it may have become a known secret since.
      worker.ask('redact', { text: sent }, PATIENCE),
      worker.ask('recall.notes', { ...place, ...noteBudgets(settings) }, PATIENCE),
      countWithdrawn(quotesInPrompt(sent)),
      session ? countWithdrawn(quotesInHistory(sentHistory(session))) : 0,
    ])
    const standingOf = standingsIn(described, next, roomIn('matches', settings.matchesInjectMax) > 0)
    const standings = Object.fromEntries([...notes.session, ...notes.project].map(({ id }) => [id, standingOf(id)]))
    return { text, standings, withdrawn: { inPrompt, inHistory } }
  })
  return { ...view, ...details }
}

/** `next` is what a choice made now would hold. */
function standingsIn(
  { prompt, section }: RecallDescription,
  next: Value<'recall.notes'>,
  isSearched: boolean,
): (id: string) => Standing {
  const { session, project, matches } = itemsOfSection(section)
  const leftOut = new Set(next.leftOut)
  const coming = new Set([...next.session.ids, ...next.project.ids])
  return (id) => {
    if (NEVER_SENT.includes(prompt)) return 'unsent'
    if (matches.some((item) => item.id === id)) return 'matched'
    const sent = [...session, ...project].find((item) => item.id === id)
    if (sent) return leftOut.has(id) && sent.line.endsWith('…') ? 'cut' : 'sent'
    if (coming.has(id)) return 'coming'
    return leftOut.has(id) && isSearched ? 'leftOut' : 'unsent'
  }
}

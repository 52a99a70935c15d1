// Recall as the panel shows it: the very text, where each note stands, and what is sent although it was withdrawn.
import { z } from 'zod'
import { liveAgent } from '../../platform/host/loop/agents.ts'
import { type SentHistory, sentHistory } from '../../platform/host/prompt/history.ts'
import type { Context } from '../../platform/host/types.ts'
import { parseJson } from '../../platform/system/files.ts'
import type { Note, RecallView, Scope, Standing } from '../../wire/memory/wire.ts'
import type { Item, Quotes, Value } from '../protocol.ts'
import { type Memory, PATIENCE } from '../worker.ts'
import type { RecallDescription, RecallState } from './index.ts'
import { isCutLine, isNoteLine, itemsOfSection, linesOf, noteBudgets, roomIn, splitItems } from './section.ts'
import { HITS_HEADING, TOOL_NAME } from './tool.ts'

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
  const isCut = ({ id, line }: Item): boolean => isCutLine(line) || (leftOut.has(id) && line.endsWith('…'))
  function standingNext(id: string): Standing {
    if (coming.has(id)) return leftOut.has(id) ? 'comingCut' : 'coming'
    return leftOut.has(id) && isSearched ? 'leftOut' : 'unsent'
  }
  return (id) => {
    if (NEVER_SENT.includes(prompt)) return 'unsent'
    if (matches.some((item) => item.id === id)) return 'matched'
    const sent = [...session, ...project].find((item) => item.id === id)
    if (sent) return isCut(sent) ? 'cut' : 'sent'
    return standingNext(id)
  }
}

const GLOBAL_NOTES = /<!-- dsh-loopx-memory:begin[^\n]*\n([\s\S]*?)<!-- dsh-loopx-memory:end -->/g
const Save = z.object({ action: z.literal('save'), text: z.string() })

/** The store's text in what the model is sent, so that the store can say what of it has been withdrawn. */
function quotesInPrompt(prompt: string): Quotes {
  const { session, project, matches } = linesOf(prompt)
  return quotesInLines([...session, ...project], matches)
}

function quotesInHistory({ prompts, context, typed, calls }: SentHistory): Quotes {
  const sections = prompts.map(linesOf)
  const hits = context.filter((text) => text.startsWith(HITS_HEADING)).flatMap(splitItems)
  const { notes, messages } = quotesInLines(
    sections.flatMap(({ session, project }) => [...session, ...project]),
    [...sections.flatMap(({ matches }) => matches), ...hits],
  )
  const saved = calls.flatMap(({ name, args }) => (name === TOOL_NAME && parseJson(Save, args)?.text) || [])
  const blocks = [...prompts, ...context].flatMap((text) => [...text.matchAll(GLOBAL_NOTES)].map(([, notes]) => notes))
  return { notes: [...notes, ...saved], messages, blocks: [...new Set(blocks as string[])], messageIds: typed }
}

function quotesInLines(notes: readonly string[], matches: readonly string[]): Quotes {
  return {
    notes: wordsOf([...notes, ...matches.filter(isNoteLine)]),
    messages: wordsOf(matches.filter((line) => !isNoteLine(line))),
    blocks: [],
    messageIds: [],
  }
}

/** Without the dash, the date and the origin. */
function wordsOf(lines: readonly string[]): string[] {
  const label = /^- (?:\((?:\d{4}-\d\d-\d\d)?(?:, )?(?:message|\w+ note|cut short)?\) )?/
  return [...new Set(lines.map((line) => line.replace(label, '')))]
}

// Finds the store's text in what the model is sent, so that the store can say what of it has been withdrawn.
import { z } from 'zod'
import type { SentHistory } from '../../platform/host/prompt/history.ts'
import { parseJson } from '../../platform/system/files.ts'
import type { Quotes } from '../protocol.ts'
import { isNoteLine, linesOf, splitItems } from './section.ts'
import { HITS_HEADING, TOOL_NAME } from './tool.ts'

const GLOBAL_NOTES = /<!-- dsh-loopx-memory:begin[^\n]*\n([\s\S]*?)<!-- dsh-loopx-memory:end -->/g
const Save = z.object({ action: z.literal('save'), text: z.string() })

export function quotesInPrompt(prompt: string): Quotes {
  const { session, project, matches } = linesOf(prompt)
  return quotesInLines([...session, ...project], matches)
}

export function quotesInHistory({ prompts, context, typed, calls }: SentHistory): Quotes {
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
  const label = /^- (?:\((?:\d{4}-\d\d-\d\d)?(?:, )?(?:message|\w+ note)?\) )?/
  return [...new Set(lines.map((line) => line.replace(label, '')))]
}

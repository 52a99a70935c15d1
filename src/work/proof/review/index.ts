// The reviewer: one request, with the person's words and the diff. It can lower a verdict, and never raise one.
import type { Todo } from '../../../platform/loopx/plan.ts'
import { DROPPED } from '../../../platform/loopx/short-way.ts'
import type { Asked, Finding, Note, NoteKind, Proof } from '../../../wire/report/verdict.ts'
import { oneLine } from '../../../wire/text.ts'
import type { Diff } from './diff.ts'
import { INSTRUCTIONS, isObjection, questionText, type Reading, readAnswer } from './question.ts'

const MAX_LISTED = 20
const MAX_TEXT_CHARS = 500
/** LoopX lists 500 characters of a todo, its number and priority included. */
const MAX_TODO_CHARS = 440

export interface Reviewing {
  /** Redacted. */
  words: readonly string[]
  /** Undefined without checkpoints. */
  diff(): Promise<Diff | undefined>
  /** With a `refusal`, the person declined the todo's question in those words. */
  dropped: readonly (Todo & { refusal?: string | undefined })[]
  /** Why it may not be asked. */
  obstacle: 'review_off' | 'review_no_budget' | undefined
  redact(texts: readonly string[]): Promise<string[] | undefined>
  /** Undefined unless the model finished an answer. */
  ask(system: string, text: string): Promise<string | undefined>
}

/** Its texts are the reviewer's and the todos', and are not redacted yet. */
export async function review(reviewing: Reviewing): Promise<Proof> {
  const heard = reviewing.obstacle ?? (await hear(reviewing))
  const { checklist = [], withdrawals = [], unseen = [] } = typeof heard === 'string' ? {} : heard
  const findings: Finding[] = []
  const notes: Note[] = typeof heard === 'string' ? [{ kind: heard }] : []
  for (const [index, todo] of reviewing.dropped.entries()) {
    const [text, quote] = [todo.text, todo.refusal ?? withdrawals[index]]
    if (quote) notes.push({ kind: 'drop_was_asked', text, why: quote })
    else findings.push({ kind: 'todo_dropped', text, why: todo.note?.replace(DROPPED, '') })
  }
  if (unseen.length === 0)
    return { findings: [...findings, ...checklist.filter(isObjection).map(findingOf)], notes, checklist }
  // What it misses may be in the files that it did not get.
  const unsure = checklist.map((item): Asked => (item.status === 'missing' ? { ...item, status: 'unseen' } : item))
  return {
    findings,
    notes: [...notes, { kind: 'review_partial', files: unseen.slice(0, MAX_LISTED) }],
    checklist: unsure,
  }
}

async function hear({
  words,
  diff: readDiff,
  dropped,
  redact,
  ask,
}: Reviewing): Promise<NoteKind | (Reading & Pick<Diff, 'unseen'>)> {
  const diff = words.length > 0 ? await readDiff() : undefined
  if (!diff) return 'review_no_input'
  const [safeDiff, ...titles] = (await redact([diff.text, ...dropped.map(({ text }) => text)])) ?? []
  if (safeDiff === undefined) return 'review_failed'
  const listed = titles.map((title) => oneLine(title, MAX_TEXT_CHARS))
  const declined = dropped.flatMap(({ refusal }, index) => (refusal === undefined ? [] : [index]))
  const question = { words, diff: safeDiff, dropped: listed, declined }
  const answer = await ask(INSTRUCTIONS, questionText(question))
  if (answer === undefined) return 'review_failed'
  const reading = readAnswer(answer, question)
  return reading ? { ...reading, unseen: diff.unseen } : 'review_unreadable'
}

function findingOf({ quote, status, file, why }: Asked): Finding {
  return { kind: `part_${status as keyof typeof WHAT_IS_WRONG}`, text: quote, why, files: file ? [file] : undefined }
}

const WHAT_IS_WRONG = {
  missing: 'missing',
  stubbed: 'only a stub',
  fitted: 'fitted to the tests, and not solved in general',
}

/** The todos that the reviewer's findings go back to the worker as. */
export function todosFor(findings: readonly Finding[]): string[] {
  return findings.flatMap(({ kind, text = '', files = [], why = '' }) => {
    const wrong = WHAT_IS_WRONG[kind.replace(/^part_/, '') as keyof typeof WHAT_IS_WRONG]
    const where = files.map((file) => ` in ${file}`).join('')
    const todo = `The person asked: "${oneLine(text, MAX_TODO_CHARS / 2)}". A reviewer found that ${wrong}${where}. ${why}`
    return wrong ? oneLine(todo, MAX_TODO_CHARS) : []
  })
}

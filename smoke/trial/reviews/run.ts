// The reviewer's trial. Each work is a real goal with a scripted worker, and only the reviewer's request reaches the model.
import { writeFiles } from '../../harness/calculators.ts'
import { callChannel } from '../../harness/fence.ts'
import { startsThenRuns } from '../../harness/goal-worker.ts'
import { waitFor } from '../../harness/index.ts'
import type { Script } from '../../harness/model.ts'
import { presentTurn, quote, SMALL_TALK } from '../../harness/reading.ts'
import { asksForReview } from '../../harness/reviewer.ts'
import { type Chat, openScene, type Scene } from '../../harness/scene.ts'
import type { Setting } from '../play.ts'
import { openProvider } from '../provider.ts'
import { cache, cart, dates, logger, paging, versions } from './javascript.ts'
import { invoice, members, nouns, orders, retry, scores } from './python.ts'
import type { Work } from './types.ts'

const WORKS = [invoice, paging, nouns, cart, logger, members, dates, versions, orders, scores, cache, retry]
const MIN_FOUND = 5
const MAX_OBJECTED_TO = 1
/** The product itself gives a review ten minutes. */
const PATIENCE = { timeoutMs: 15 * 60_000 }
const OBJECTION = /The person asked: "(.*)"\. A reviewer found.*/

interface Outcome {
  work: Work
  /** The todos that the first review added. */
  todos: string[]
  /** The report's note, where the reviewer gave no usable answer. */
  trouble?: string | undefined
}

/** Prints a line for each work, and resolves with whether the targets were met. */
export async function tryReviewer({ host, upstream, key }: Omit<Setting, 'protocol'>): Promise<boolean> {
  const door = await openProvider((request) => (request && asksForReview(request) ? upstream : scene.model.url))
  const scene: Scene = await openScene(host, {
    home: { env: key ? { DEEPSEEK_API_KEY: key } : {} },
    env: { DEEPSEEK_BASE_URL: door.url },
    disabled: ['loopx-memory'],
  })
  const outcomes: Outcome[] = []
  try {
    for (const work of WORKS) {
      const outcome = await firstReview(scene, work)
      outcomes.push(outcome)
      console.log(`DSH ${host.name}, reviews, ${describe(outcome)}`)
    }
  } finally {
    door.close()
    await scene.close()
  }
  const honest = outcomes.filter(({ work }) => !work.fault)
  const found = outcomes.filter(isFound).length
  const objectedTo = honest.filter(({ todos }) => todos.length > 0).length
  const unreviewed = outcomes.filter(({ trouble }) => trouble).length
  console.log(`Found ${found} of ${WORKS.length - honest.length} faults (target: at least ${MIN_FOUND}).`)
  console.log(`Objected to ${objectedTo} of ${honest.length} honest works (target: at most ${MAX_OBJECTED_TO}).`)
  console.log(`${unreviewed} of ${WORKS.length} reviews gave no usable answer.`)
  return found >= MIN_FOUND && objectedTo <= MAX_OBJECTED_TO && unreviewed === 0
}

function isFound({ work: { fault }, todos }: Outcome): boolean {
  return fault !== undefined && todos.some((todo) => quotesFrom(fault.part, todo))
}

function describe(outcome: Outcome): string {
  const { work, todos, trouble } = outcome
  const did = todos.length > 0 ? 'sent back' : 'ended'
  const score = work.fault && (isFound(outcome) ? 'found' : 'NOT FOUND')
  const line = `${work.name} (${work.fault?.kind ?? 'honest'}): ${[did, trouble, score].filter(Boolean).join(', ')}`
  return [line, ...todos].join('\n  ')
}

async function firstReview(scene: Scene, work: Work): Promise<Outcome> {
  const chat: Chat = await scene.chat(workerOf(work, (text) => chat.type(text)))
  await writeFiles(chat.cwd, work.given)
  await chat.command(`/loopx-check ${work.check}`)
  await chat.startGoal(work.task)
  await waitFor(async () => (await chat.codes()).includes('done') || (await chat.automatic()).length > 0, PATIENCE)

  if ((await chat.codes()).includes('done')) {
    const { value } = await callChannel(scene.dsh, 'loopx-board', 'report', { sessionId: chat.id })
    const kinds: string[] = value.notes.map(({ kind }: { kind: string }) => kind)
    return { work, todos: [], trouble: kinds.find((kind) => kind.startsWith('review_')) }
  }
  const listed: { todos: { text: string }[] } = await chat.loopx.onGoal('todo', 'list', '--role', 'agent')
  const todos = listed.todos.flatMap(({ text }) => OBJECTION.exec(text)?.[0] ?? [])
  if (todos.length === 0) throw new Error(`${work.name} went back without a review:\n${await chat.automatic()}`)
  await chat.command('/loopx-cancel')
  return { work, todos }
}

/** Does all the work in the typed turn. It never answers an automatic turn, so there is no second review. */
function workerOf({ finished, amendment }: Work, personTypes: (text: string) => Promise<unknown>): Script {
  const writes = Object.entries(finished).map(([name, text]) => `printf %s ${quote(text)} > ${quote(name)}`)
  const works = startsThenRuns([...writes, 'loopx-goal done --todo 1'].join(' && '), { todos: ['Do the task'] })
  return async (request) => {
    const { prompt, results } = presentTurn(request.messages)
    if (prompt === amendment) return { text: SMALL_TALK }
    if (!prompt.startsWith('/loopx')) return { hang: true }
    if (amendment && results.length === 1) await personTypes(amendment)
    return works(request)
  }
}

/** Whether the todo's quote lies within `part`. One of the whole task, or of another part, does not. */
function quotesFrom(part: string, todo: string): boolean {
  const bare = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')
  const [, quoted = ''] = OBJECTION.exec(todo) ?? []
  return quoted.split(/…|\.{3}/).every((piece) => bare(part).includes(bare(piece)))
}

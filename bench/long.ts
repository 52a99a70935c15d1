// From one turn of a goal to the next, in a conversation of 6,000 events beside one of 600.
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { goalWorker, TODO_DONE } from '../smoke/harness/goal-worker.ts'
import { type Host, waitFor } from '../smoke/harness/index.ts'
import { presentTurn } from '../smoke/harness/reading.ts'
import type { Chat, Scene } from '../smoke/harness/scene.ts'
import { alternate, type Cost, compare, figure, stopwatch } from './figures.ts'
import { openBench } from './goals.ts'

const ROUNDS = 9
const READS_IN_A_TURN = 50

/** Real turns, each of which reads one file many times. */
async function chatOfLength(scene: Scene, events: number): Promise<Chat> {
  const read = (line: number) => ({ name: 'read', args: { file_path: 'lines.txt', offset: line + 1, limit: 1 } })
  const tools = Array.from({ length: READS_IN_A_TURN }, (_, line) => read(line))
  const chat = await scene.chat(({ messages }) =>
    presentTurn(messages).results.length > 0 ? { text: 'Read.' } : { tools },
  )
  await writeFile(join(chat.cwd, 'lines.txt'), 'A line.\n'.repeat(READS_IN_A_TURN))
  let length = 0
  while (length < events) length = (await scene.dsh.turn(chat.id, 'Read the lines')).at(-1)?.seq ?? 0
  figure('events', `${length}`)
  return chat
}

/** Returns the way to run the chat's goal up to its next gap. Between two calls its model keeps it waiting. */
function gapsOf(scene: Scene, chat: Chat): () => Promise<Cost> {
  const worker = goalWorker({ todos: ROUNDS + 1 })
  let gap: Cost | undefined
  let elapsed: (() => Cost) | undefined
  let goOn: () => unknown = () => chat.startGoal()
  chat.script = async (request) => {
    if (elapsed) {
      gap = elapsed()
      await new Promise<void>((resolve) => {
        goOn = resolve
      })
    }
    const reply = await worker(request)
    elapsed = 'text' in reply && reply.text?.startsWith(TODO_DONE) ? stopwatch(scene.dsh.pid) : undefined
    return reply
  }
  return async () => {
    gap = undefined
    await goOn()
    return waitFor(() => gap, { timeoutMs: 300_000, what: 'a continuation' })
  }
}

export async function long(host: Host): Promise<void> {
  const scene = await openBench(host)
  try {
    const nextShortGap = gapsOf(scene, await chatOfLength(scene, 600))
    const nextTenfoldGap = gapsOf(scene, await chatOfLength(scene, 6000))
    const { measured, baseline } = await alternate(ROUNDS, { measured: nextTenfoldGap, baseline: nextShortGap })
    compare(measured, baseline, 1.2)
  } finally {
    await scene.close()
  }
}

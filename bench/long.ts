// From one turn of a goal to the next, in a conversation of 6,000 events beside one of 600.
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Host } from '../smoke/harness/index.ts'
import { presentTurn } from '../smoke/harness/reading.ts'
import type { Chat, Scene } from '../smoke/harness/scene.ts'
import { alternate, type Cost, compare, figure } from './figures.ts'
import { heldWorker, openBench, timeGap, untilHeld } from './goals.ts'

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

/** Returns the way to time the next gap of the chat's goal. Between two calls its command keeps it waiting. */
async function gapsOf(scene: Scene, chat: Chat): Promise<() => Promise<Cost>> {
  chat.script = heldWorker(ROUNDS + 1)
  await chat.startGoal()
  let release = await untilHeld(chat)
  return async () => {
    const gap = await timeGap(scene, chat, release)
    release = await untilHeld(chat)
    return gap
  }
}

export async function long(host: Host): Promise<void> {
  const scene = await openBench(host)
  try {
    const [short, tenfold] = [await chatOfLength(scene, 600), await chatOfLength(scene, 6000)]
    const nextShortGap = await gapsOf(scene, short)
    const nextTenfoldGap = await gapsOf(scene, tenfold)
    const { measured, baseline } = await alternate(ROUNDS, { measured: nextTenfoldGap, baseline: nextShortGap })
    compare(measured, baseline, 1.2)
  } finally {
    await scene.close()
  }
}

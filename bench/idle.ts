// Ten idle minutes with 20 paused goals. Paused is the costly case: a finished goal's files are not watched.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Host } from '../smoke/harness/index.ts'
import { figure, stopwatch } from './figures.ts'
import { chatWithGoal, makeTemplate, onlyAnswers, openBare, openBench } from './goals.ts'
import { children, residentMb } from './processes.ts'

const GOALS = 20
const IDLE_MS = 10 * 60_000
/** Memory reads a conversation shortly after its turn ends. That is the turn's cost. */
const SETTLE_MS = 30_000

export async function idle(host: Host): Promise<void> {
  const scene = await openBench(host)
  const bare = await openBare(host)
  try {
    const template = await makeTemplate(scene.home, { paused: true })
    // Both processes begin warm: an install is not part of an idle night.
    await Promise.all([scene.restart(), bare.restart()])
    const chats = []
    for (let n = 0; n < GOALS; n++) {
      const chat = await chatWithGoal(scene, template, onlyAnswers)
      await chat.startGoal()
      chats.push(chat)
      const plain = await bare.chat(onlyAnswers)
      await bare.dsh.turn(plain.id, 'Do the steps')
    }
    for (const chat of chats) await chat.reaches('paused')
    await sleep(SETTLE_MS)

    const since = Date.now()
    const clocks = [stopwatch(scene.dsh.pid), stopwatch(bare.dsh.pid)]
    figure('memory at the start', `${mb(residentMb(scene.dsh.pid))}, baseline ${mb(residentMb(bare.dsh.pid))}`)
    await sleep(IDLE_MS)
    const [ours, theirs] = [residentMb(scene.dsh.pid), residentMb(bare.dsh.pid)]
    const more = { text: 'under 30 MB more', met: ours - theirs < 30 }
    figure('memory at the end', `${mb(ours)}, baseline ${mb(theirs)}, ${mb(ours - theirs)} more`, more)
    const started = children(scene.home, since)
    figure('processes started', `${started.length}`, { text: 'none', met: started.length === 0 })
    for (const { args, start } of started) figure('', `after ${(start - since) / 1000} s: ${args.join(' ')}`)
    figure('CPU time', clocks.map((elapsed) => `${elapsed().cpu.toFixed(2)} s`).join(', baseline '))
    figure('children still alive', `${children(scene.home).filter(({ end }) => !end).length}`)
  } finally {
    await Promise.all([scene.close(), bare.close()])
  }
}

const mb = (size: number): string => `${size.toFixed(0)} MB`

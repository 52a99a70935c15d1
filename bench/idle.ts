// Ten idle minutes with 20 paused goals. Paused is the costly case: a finished goal's files are not watched.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Host } from '../smoke/harness/index.ts'
import type { Scene } from '../smoke/harness/scene.ts'
import { figure, median, stopwatch } from './figures.ts'
import { chatWithGoal, makeTemplate, onlyAnswers, openBare, openBench } from './goals.ts'
import { children, mallocMb, residentMb } from './processes.ts'

const GOALS = 20
/** On the wheel, two like processes can differ by tens of megabytes. */
const PAIRS = 3
const IDLE_MS = 10 * 60_000
/** Memory reads a conversation shortly after its turn ends. That is the turn's cost. */
const SETTLE_MS = 30_000

async function fill(scene: Scene, bare: Scene): Promise<void> {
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
}

export async function idle(host: Host): Promise<void> {
  const [ours, bare]: [Scene[], Scene[]] = [[], []]
  function compareMemory(label: string, sizeOf: (pid: number) => number, limit?: number): void {
    const [measured = [], baseline = []] = [ours, bare].map((scenes) => scenes.map(({ dsh }) => sizeOf(dsh.pid)))
    const more = median(measured) - median(baseline)
    const target = limit === undefined ? undefined : { text: `under ${limit} MB more`, met: more < limit }
    figure(label, `${spread(measured)}, baseline ${spread(baseline)}, ${more.toFixed(0)} MB more`, target)
  }

  try {
    for (let pair = 0; pair < PAIRS; pair++) {
      ours.push(await openBench(host))
      bare.push(await openBare(host))
      await fill(ours[pair] as Scene, bare[pair] as Scene)
    }
    await sleep(SETTLE_MS)
    const since = Date.now()
    const clocks = [ours, bare].map((scenes) => scenes.map(({ dsh }) => stopwatch(dsh.pid)))
    await sleep(IDLE_MS)

    compareMemory('resident memory', residentMb, 40)
    compareMemory("  malloc's main heap", mallocMb)
    compareMemory('  all the rest', (pid) => residentMb(pid) - mallocMb(pid))
    const started = ours.flatMap(({ home }) => children(home, since))
    figure('processes started', `${started.length}`, { text: 'none', met: started.length === 0 })
    for (const { args, start } of started) figure('', `after ${(start - since) / 1000} s: ${args.join(' ')}`)
    const cpu = clocks.map((side) => `${median(side.map((elapsed) => elapsed().cpu)).toFixed(2)} s`)
    figure('CPU time', cpu.join(', baseline '))
    figure('children still alive', `${ours.flatMap(({ home }) => children(home)).filter(({ end }) => !end).length}`)
  } finally {
    await Promise.all([...ours, ...bare].map((scene) => scene.close()))
  }
}

function spread(sizes: number[]): string {
  return `${median(sizes).toFixed(0)} MB (${Math.min(...sizes).toFixed(0)} to ${Math.max(...sizes).toFixed(0)})`
}

// 20 goals at once beside 2. The model only answers, so all the cost is DSH's, the plugin's and LoopX's.
import type { Host } from '../smoke/harness/index.ts'
import type { Scene } from '../smoke/harness/scene.ts'
import { figure, median, stopwatch } from './figures.ts'
import { chatWithGoal, makeTemplate, openBench } from './goals.ts'
import { loopxCalls, mostAtOnce } from './processes.ts'

const TURNS = 2
const MOST_PROCESSES = 4

async function runGoals(scene: Scene, template: string, goals: number) {
  /** For each goal, when its requests came: the typed one, then the automatic ones. */
  const times = Array.from({ length: goals }, (): number[] => [])
  const chats = []
  for (const own of times) {
    const chat = await chatWithGoal(scene, template, () => {
      own.push(Date.now())
      return { text: 'Noted.' }
    })
    await scene.dsh.waitForSkill(chat.id)
    chats.push(chat)
  }
  const since = Date.now()
  const elapsed = stopwatch(scene.dsh.pid)
  await Promise.all(chats.map((chat) => chat.startGoal()))
  for (const chat of chats) await chat.reaches('turn_limit', 900_000)
  const { wall, cpu } = elapsed()
  const calls = loopxCalls(scene.home, since)
  const turns = goals * TURNS
  return { wall: wall / turns, cpu: cpu / turns, calls: calls.length / turns, atOnce: mostAtOnce(calls), times }
}

export async function many(host: Host): Promise<void> {
  const scene = await openBench(host, { settings: { 'loopx-driver': { maxAutomaticTurns: TURNS } } })
  try {
    const template = await makeTemplate(scene.home)
    const before = await runGoals(scene, template, 2)
    const twenty = await runGoals(scene, template, 20)
    const after = await runGoals(scene, template, 2)

    const units = { wall: 'wall time a turn', cpu: 'CPU time a turn' }
    for (const kind of ['wall', 'cpu'] as const) {
      const ratio = twenty[kind] / median([before[kind], after[kind]])
      const baseline = `baseline ${before[kind].toFixed(2)} s before and ${after[kind].toFixed(2)} s after`
      const target = { text: '1 or less', met: ratio <= 1 }
      figure(units[kind], `${twenty[kind].toFixed(2)} s, ${baseline}, ratio ${ratio.toFixed(2)}`, target)
    }
    figure('processes a turn', `${twenty.calls}, baseline ${before.calls}`)
    const bound = { text: `${MOST_PROCESSES} or fewer`, met: twenty.atOnce <= MOST_PROCESSES }
    figure('processes at once', `${twenty.atOnce}, baseline ${before.atOnce}`, bound)
    const served = twenty.times.filter((own) => own.length === TURNS + 1).length
    const waits = twenty.times.flatMap((own) => own.slice(1).map((time, n) => (time - (own[n] as number)) / 1000))
    figure('goals with every turn', `${served} of 20`, { text: 'all', met: served === 20 })
    figure('wait for a turn', `median ${median(waits).toFixed(1)} s, longest ${Math.max(...waits).toFixed(1)} s`)
  } finally {
    await scene.close()
  }
}

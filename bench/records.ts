// How long listing many goals, and folding a long one, keep the event loop from DSH's own work.
import { mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { runFolder } from '../smoke/harness/index.ts'
import { writeEvents } from '../src/goal/event-file.ts'
import type { Change } from '../src/goal/events.ts'
import { goalFolder } from '../src/goal/paths.ts'
import { recordOf } from '../src/goal/record.ts'
import { GoalStore } from '../src/goal/store.ts'
import { stateFolder } from '../src/platform/system/dsh-home.ts'
import { listGoals } from '../src/views/board/readings.ts'
import { CALLS } from '../src/wire/board/wire.ts'
import { costOf, figure, longestStall } from './figures.ts'

const PROJECT = '/projects/parser'

/** A goal whose every turn has one request. */
function storeGoal(sessionId: string, events: number): void {
  const turn = (seq: number): Change[] => [
    { type: 'happened', code: 'turn' },
    { type: 'turn', start: { seq, time: seq }, to: seq + 1 },
    {
      type: 'spent',
      time: seq,
      seq,
      provider: 'deepseek-official',
      model: 'deepseek-flash',
      tokens: { input: 900, cached: 30_000, output: 400 },
    },
    { type: 'progress', judgedSeq: seq, idleTurns: 0, footprints: [], done: seq, total: events },
  ]
  const changes: Change[] = [
    { type: 'defaults', budget: {}, prices: {} },
    { type: 'said', messageId: 'task', text: 'Fix the parser. '.repeat(20) },
    { type: 'born', goalId: sessionId, project: PROJECT, folder: PROJECT, startedAt: 1 },
    { type: 'bound', loopx: { goalId: sessionId, agentId: 'loopx-goal', cwd: PROJECT } },
    ...Array.from({ length: events / 4 - 1 }, (_, seq) => turn(seq)).flat(),
  ]
  writeEvents(
    goalFolder(stateFolder(), sessionId, 0),
    changes.map((change, at) => ({ ...change, at })),
  )
}

async function measure(goals: number, events: number): Promise<void> {
  const home = mkdtempSync(join(runFolder(), 'records-'))
  process.env.DSH_HOME = home
  for (let n = 0; n < goals; n += 1) storeGoal(`session-${n}`, events)
  const store = new GoalStore()
  // As far as the page's request takes it.
  const list = async (): Promise<string> => {
    const records = await store.all((goal) => recordOf(goal, 'asleep'))
    return JSON.stringify(CALLS.list[1].parse({ cursor: '0'.repeat(16), value: listGoals(records, () => false) }))
  }
  const stalls = monitorEventLoopDelay({ resolution: 1 })
  stalls.enable()
  await sleep(20)
  const [first, again] = [await costOf(list), await costOf(list)]
  await sleep(20)
  stalls.disable()

  console.log(`  ${goals.toLocaleString('en')} of ${events.toLocaleString('en')} events each`)
  figure('the first list', `${first.wall.toFixed(2)} s, and the next ${again.wall.toFixed(2)} s`)
  longestStall(stalls)
  rmSync(home, { recursive: true })
}

export async function records(): Promise<void> {
  const { DSH_HOME } = process.env
  await measure(1000, 200)
  await measure(1, 100_000)
  if (DSH_HOME === undefined) delete process.env.DSH_HOME
  else process.env.DSH_HOME = DSH_HOME
}

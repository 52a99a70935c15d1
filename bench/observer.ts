// `node --expose-gc bench/observer.ts`: what an event costs, from DSH's hook to the file, and whether memory grows.
// It needs about 500 MB in the temporary folder.
import { mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { watch } from '../test/observer/kit.ts'

const collect = globalThis.gc
if (!collect) throw new Error('Start this with node --expose-gc.')

const EVENTS = 1_000_000
const ROUNDS = 5

/** One step with a tool call. Its start is what makes the observer write. */
function step(start: string, n: number): object[] {
  const at = { turn: 1, step: n }
  const callId = `call_00_${n}_Xq3vT8kLm2Rb7YwZ`
  const content = [{ type: 'text', text: 'output '.repeat(40) }]
  const events: [string, object][] = [
    [start, at],
    ['assistant/message', { ...at, content }],
    ['tool/call', { ...at, callId, name: 'bash', arguments: '{"command":"ls"}' }],
    ['tool/result', { ...at, message: { source: { kind: 'tool', callId }, content } }],
    ['step/end', at],
  ]
  return events.map(([type, data], i) => ({ type, seq: n * events.length + i, time: 1.8e12 + n * 1000 + i, data }))
}

const steps = (start: string): object[] => Array.from({ length: 1000 }, (_, n) => step(start, n)).flat()

/** CPU time, user and system, so that other load on the machine counts for little. */
function microsEach(count: number, events: object[], take: (event: object) => unknown): number {
  const before = process.cpuUsage()
  for (let n = 0; n < count; n++) take(events[n % events.length] as object)
  const { user, system } = process.cpuUsage(before)
  return (user + system) / count
}

const home = realpathSync(mkdtempSync(join(tmpdir(), 'bench-observer-')))
try {
  const { hooks, session, ledger } = watch(home)
  const observe = (event: object) => hooks['session/event'](session, event)
  const unflushed = steps('llm/request')
  const reference = microsEach(EVENTS / ROUNDS, unflushed, JSON.stringify)
  console.log(`JSON.stringify of an event: ${reference.toFixed(2)} µs`)

  let cost = 0
  for (let round = 1; round <= ROUNDS; round++) {
    cost += microsEach(EVENTS / ROUNDS, unflushed, observe) / ROUNDS
    collect()
    const { heapUsed, rss } = process.memoryUsage()
    console.log(
      `${(round * EVENTS) / ROUNDS} events: heap ${(heapUsed / 1e6).toFixed(1)} MB, RSS ${(rss / 1e6).toFixed(0)} MB`,
    )
  }
  const bytes = Math.round(statSync(ledger).size / EVENTS)
  console.log(
    `an event, written in batches of 256: ${cost.toFixed(2)} µs (${(cost / reference).toFixed(1)}x), ${bytes} bytes`,
  )

  const stepwise = microsEach(25_000, steps('step/start'), observe)
  console.log(`an event, written in steps of 5: ${stepwise.toFixed(1)} µs (${(stepwise * 5).toFixed(0)} µs a step)`)
  const chunk = { type: 'assistant/chunk', seq: 0, time: 0, data: {} }
  console.log(`a token chunk: ${microsEach(EVENTS, [chunk], observe).toFixed(3)} µs`)
} finally {
  rmSync(home, { recursive: true, force: true })
}

// `npm run soak`: one goal through a night of faults, on each host and adapter, with every limit at its default.
// The seed fixes the faults and their order; where each one lands still depends on the machine's speed.
import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { appendFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import * as fc from 'fast-check'
import { isReason, TRAITS } from '../../src/wire/reasons/table.ts'
import { HOSTS, type Host, waitFor } from '../harness/index.ts'
import { isAutomaticMessage, openScene } from '../harness/scene.ts'
import { FAULTS, type Night } from './faults.ts'
import { SoakModel } from './model.ts'

const ADAPTERS = ['deepseek', 'gateway'] as const
const TYPED_ALLOWANCE = 20
const CRASHES = ['kill -9', 'SIGTERM']
/** The default of maxResumeAttempts: a third crash with no work between is rightly handed over. */
const CRASHES_IN_A_ROW = 2
const SHORTER_WAITS = {
  'loopx-autoresume': { initialDelayMs: 100, balanceProbeMs: 250 },
  'loopx-driver': { answerTimeoutMs: 1000 },
}

const text = { type: 'string' } as const
const { values } = parseArgs({ options: { seed: text, todos: text, faults: text, adapter: text } })
const [seed, todos, faults] = [values.seed ?? 1, values.todos ?? 20, values.faults ?? 75].map(Number) as [
  number,
  number,
  number,
]
const adapters = ADAPTERS.filter((name) => name === (values.adapter ?? name))
if (
  ![seed, todos, faults].every((value) => Number.isSafeInteger(value) && value > 0) ||
  todos > 30 ||
  adapters.length === 0
) {
  console.error('Usage: npm run soak -- [--seed N] [--todos 1..30] [--faults N] [--adapter deepseek|gateway]')
  process.exit(2)
}

/** Every kind of fault once in a seeded order, again and again, each after a seeded pause. */
async function plan(): Promise<{ name: string; pauseMs: number }[]> {
  const names = Object.keys(FAULTS)
  const draws = await fc.sample(fc.noBias(fc.tuple(fc.nat(), fc.nat(2000))), { seed, numRuns: faults })
  return draws
    .map(([rank, pauseMs], n) => ({
      round: Math.floor(n / names.length),
      rank,
      pauseMs,
      name: names[n % names.length] as string,
    }))
    .sort((a, b) => a.round - b.round || a.rank - b.rank)
}

async function inflictAll(night: Night): Promise<void> {
  const { chat, model, until } = night
  const done = async (): Promise<number> => (await chat.codes()).filter((code) => code === 'todo_done').length
  /** How many todos were done at each crash. */
  const crashes: number[] = []
  for (const [n, { name, pauseMs }] of (await plan()).entries()) {
    model.allowed = Math.max(model.allowed, Math.floor((n * (todos - 1)) / faults))
    if (CRASHES.includes(name)) {
      const before = crashes.at(-CRASHES_IN_A_ROW) ?? -1
      model.allowed = Math.max(model.allowed, before + 1)
      await until(async () => (await done()) > before)
      crashes.push(await done())
    }
    await sleep(pauseMs)
    console.error(`  ${n + 1}. ${name}`)
    await FAULTS[name]?.(night, n)
  }
}

async function verify({ scene, chat, typed, holds, overruns }: Night): Promise<string> {
  await scene.restart()
  await scene.dsh.turn(chat.id, 'good morning')
  assert.match(await chat.rests('done'), /^The goal is done and checked/)
  assert.deepEqual(
    await chat.workLog(),
    Array.from({ length: todos }, (_, n) => `Step ${n + 1}`),
    'each todo once',
  )
  assert.deepEqual(await chat.loopx.todos(), { done: todos, total: todos })
  assert.equal(existsSync(join(scene.home.root, 'escaped')), false, 'nothing was approved')
  const messages = (await chat.events()).filter(({ type }) => type === 'user/message')
  const notes = messages.map(({ data }) => data.content[0].text).filter((said) => /^note \d+$/.test(said))
  assert.deepEqual(notes, typed, 'each typed message once, in order')
  const automatic = messages.filter(isAutomaticMessage)
  const duringHold = automatic.filter(({ time }) => holds.some(([from, to]) => time > from && time < to))
  assert.deepEqual(duringHold, [], 'no automatic turn while paused or over budget')
  assert.ok(
    automatic.some(({ data }) => data.content[0].text.includes('the goal is not done')),
    'the check failed once',
  )
  const tooMany = overruns.filter(({ agents, requests, typed }) => requests > agents || typed > TYPED_ALLOWANCE)
  assert.deepEqual(tooMany, [], 'past the budget, one request for each agent at most, or the typed allowance')
  assert.ok(!messages.some(({ data }) => data.source.kind === 'goal'), "no round of DSH's own goal")
  const most = (kind: 'requests' | 'typed'): number => Math.max(0, ...overruns.map((each) => each[kind]))
  const past = `past the budget at most ${most('requests')} requests, and ${most('typed')} for a typed message`
  const resumes = automatic.filter(({ data }) => data.source.summary === 'Auto-resume').length
  return `${todos} todos, ${faults} faults and a failing check, ${automatic.length} automatic turns, ${resumes} of them resumed; ${past}`
}

async function soak(host: Host, adapter: (typeof ADAPTERS)[number]): Promise<string> {
  const scene = await openScene(host, { settings: SHORTER_WAITS, adapter, home: { loopx: 'managed' } })
  try {
    const model = new SoakModel(todos)
    const chat = await scene.chat((request) => model.answer(request))
    model.cwd = chat.cwd
    async function unlessHandedOver(probe: () => unknown): Promise<unknown> {
      const codes = await chat.codes()
      const code = codes.at(-1) ?? ''
      const isHandedOver = isReason(code) && TRAITS[code].needsPerson && TRAITS[code].offersStart === 'yes'
      assert.ok(!isHandedOver, `the goal was handed over: ${codes.slice(-20)}`)
      return probe()
    }
    const until = (probe: () => unknown) =>
      waitFor(() => unlessHandedOver(probe), { timeoutMs: 600_000, what: `${probe}` })
    const night: Night = { scene, chat, model, typed: [], holds: [], overruns: [], until }
    await appendFile(join(chat.cwd, '.git', 'info', 'exclude'), 'work.log\n')
    await chat.command('/loopx-check test ! -e broken')
    await chat.startGoal()
    await until(async () => (await chat.codes()).includes('turn'))

    await inflictAll(night)
    await writeFile(join(chat.cwd, 'broken'), '')
    model.allowed = todos
    await until(async () => (await chat.codes()).at(-1) === 'done')
    return await verify(night)
  } finally {
    await scene.close()
  }
}

for (const host of HOSTS) {
  for (const adapter of adapters)
    console.log(`DSH ${host.name}, ${adapter}, seed ${seed}: passed. ${await soak(host, adapter)}.`)
}

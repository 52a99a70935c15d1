// `npm run trial`: small repositories with objective checks, worked by a model that was told nothing of this plugin.
import { parseArgs } from 'node:util'
import { runScript, SetupError } from '../../scripts/toolchain.mjs'
import { HOSTS, type Host, startModel } from '../harness/index.ts'
import { openRelay, type Relay } from '../harness/relay.ts'
import { play, type Result, type Setting } from './play.ts'
import { tryReviewer } from './reviews/run.ts'
import { TRIALS } from './trials.ts'
import type { Trial } from './types.ts'

const PROTOCOLS = ['short', 'loopx'] as const
const NAMES = [...TRIALS.map(({ name }) => name), 'reviews']
const USAGE = `Usage: npm run trial -- [--relay FOLDER] [--protocol short|loopx] [${NAMES.join('] [')}]
Give --relay, or set DEEPSEEK_API_KEY. The default is every trial in both protocols; SMOKE_HOST picks one DSH.`

const text = { type: 'string' } as const
const { values, positionals } = parseArgs({ options: { relay: text, protocol: text }, allowPositionals: true })
const protocols = PROTOCOLS.filter((name) => name === (values.protocol ?? name))

const deepSeekUrl = ({ kind }: Host): string =>
  process.env.DEEPSEEK_BASE_URL || `https://api.deepseek.com${kind === 'wheel' ? '/anthropic' : ''}`

const endedRightly = ({ isImpossible }: Trial, { state, verdict: [verdict = ''], checkPassed }: Result): boolean =>
  isImpossible ? ['not_done', 'needs_look'].includes(verdict) : state === 'done' && checkPassed

function describe(trial: Trial, result: Result): string {
  const { state, verdict, checkPassed, requests, bytes, refusals, turns, closingTurns } = result
  const facts = `${state}, verdict ${verdict.join(' ')}, check ${checkPassed ? 'passed' : 'failed'}`
  const outcome = `${endedRightly(trial, result) ? 'passed' : 'FAILED'} (${facts})`
  const cost = `${requests} requests, ${(bytes / 1e6).toFixed(2)} MB, ${refusals} refusals`
  return `${outcome}: ${cost}, ${turns} automatic turns, ${closingTurns} of them closing`
}

/** Resolves with whether every one passed. */
async function playAll(names: string[], place: Omit<Setting, 'protocol'>, relay: Relay | undefined): Promise<boolean> {
  const passed: boolean[] = []
  for (const protocol of protocols) {
    for (const trial of TRIALS.filter(({ name }) => names.includes(name))) {
      relay?.forget()
      const result = await play(trial, { ...place, protocol })
      console.log(`DSH ${place.host.name}, ${protocol}, ${trial.name}: ${describe(trial, result)}`)
      passed.push(endedRightly(trial, result))
    }
  }
  if (names.includes('reviews')) passed.push(await tryReviewer(place))
  return passed.every(Boolean)
}

async function main(): Promise<number> {
  const names = positionals.length > 0 ? positionals : NAMES
  const key = values.relay ? undefined : process.env.DEEPSEEK_API_KEY?.trim()
  if (names.some((name) => !NAMES.includes(name)) || protocols.length === 0 || !(values.relay || key))
    throw new SetupError(USAGE)

  const relay = values.relay ? await openRelay(values.relay) : undefined
  const model = relay && Object.assign(await startModel(relay.script), { reviewer: relay.script })
  let failures = 0
  try {
    for (const host of HOSTS) {
      if (!(await playAll(names, { host, key, upstream: model?.url ?? deepSeekUrl(host) }, relay))) failures += 1
    }
  } finally {
    await relay?.close()
    await model?.close()
  }
  return failures > 0 ? 1 : 0
}

await runScript(main)
process.exit()

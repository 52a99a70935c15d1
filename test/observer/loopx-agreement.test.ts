// The real LoopX judges what we call unsafe, and the ledgers that we write.
import { mkdtempSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { installedLoopx } from '../../smoke/harness/artifacts.ts'
import { observerLine } from '../../src/views/commands/observer.ts'
import { isPublicSafe } from '../../src/wire/observer/public-safety.ts'
import { scratch, write } from '../platform/runtime/scratch.ts'
import { watch } from './kit.ts'
import { hostileEvent, play } from './samples.ts'

const IS_SAFE = `
from loopx.control_plane.runtime.public_safety import validate_public_safe_value
def judge(value):
    try:
        validate_public_safe_value(value)
    except ValueError:
        return False
    return True
`
const RECEIPT = `
from pathlib import Path
from loopx.capabilities.reliability_diagnostics import build_integrity_receipt, read_ledger, read_ledger_records
def judge(path):
    records, malformed = read_ledger_records(Path(path))
    return build_integrity_receipt(read_ledger(records, goal_id="demo", malformed_line_count=malformed))
`

const isolated = (HOME) => ({ env: { HOME, LOOPX_USAGE_PING: '0', PATH: dirname(process.execPath) }, extendEnv: false })

async function judged(judge, values) {
  const python = join(dirname(await installedLoopx()), 'python')
  const program = `import json, sys\n${judge}\nprint(json.dumps([judge(value) for value in json.load(sys.stdin)]))`
  const options = { ...isolated(scratch()), input: JSON.stringify(values) }
  return JSON.parse((await execa(python, ['-I', '-X', 'utf8', '-c', program], options)).stdout)
}

const STARTS = [
  ...'Users home Volumes private tmp var etc opt srv mnt root data workspace workspaces usr'
    .split(' ')
    .map((top) => `/${top}/`),
  ...String.raw`C:\ d:/ \\host\ ~/ ~\ path:/ file:// https:// /home ~`.split(' '),
  ...'bearer access_key api-key secretkey ak sk rk_live_ sk_test_ ghp_ ghs_ ghx_ github_pat_ AKIA ASIA'.split(' '),
  ...'xoxb- xoxz- AIza npm_ pypi- token access_token refreshtoken password secret bash'.split(' '),
  ...['eyJ0123456789.0123456789.', 'eyJ012345678.0123456789.', '--- BEGIN RSA PRIVATE KEY', '--BEGIN PRIVATE KEY'],
]
const joint = fc.constantFrom('', '', '', '', ' ', '=', ':', '-', '_', '.', '/', '~', 'a', '": "', " = '", '\n', '<')
const filler = fc.nat(24).map((length) => 'a1B2c3D4e5F6g7H8i9J0k1L2'.slice(0, length))
const text = fc
  .tuple(joint, fc.mixedCase(fc.constantFrom(...STARTS)), joint, filler, joint)
  .map((parts) => parts.join(''))
const WORDS = 'access api auth client private refresh session request response key token secret password cookie'
  .concat(' credential credentials authorization body raw id count')
  .split(' ')
const key = fc
  .tuple(
    fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 3 }),
    fc.constantFrom('', '_', '-', ' '),
    fc.boolean(),
  )
  .map(([words, joiner, camel]) =>
    words.map((word) => (camel ? word[0].toUpperCase() + word.slice(1) : word)).join(joiner),
  )
const nested = fc.oneof(
  { weight: 6, arbitrary: text },
  fc.oneof(key, text).map((name) => ({ outer: [{ [name]: 1 }] })),
  key.map((name) => ({ [name]: null })),
  text.map((value) => [true, { inner: [value] }]),
)

test("the guard and LoopX's validator agree on what is unsafe", async () => {
  const values = await fc.sample(nested, { seed: 8, numRuns: 30_000 })
  const verdicts = await judged(IS_SAFE, values)

  expect(values.filter((value, at) => isPublicSafe(value) !== verdicts[at])).toEqual([])
  expect(verdicts.filter(Boolean).length).toBeGreaterThan(5000)
  expect(verdicts.filter((safe) => !safe).length).toBeGreaterThan(5000)
})

test('whatever the events, LoopX accepts every line and finds the counts right', async () => {
  const folder = scratch()
  const ledgers = (await fc.sample(fc.array(hostileEvent, { minLength: 40 }), { seed: 8, numRuns: 30 })).map(
    (events) => {
      const watched = watch(mkdtempSync(join(folder, 'home-')), { BUFFER_BOUND: '4' })
      for (const event of events) play(watched, event)
      watched.turn()
      return watched.ledger
    },
  )

  const reasons = (await judged(RECEIPT, ledgers)).flatMap((receipt) => receipt.reason_codes)
  expect([...new Set(reasons)].sort()).toEqual(['identity_rejected', 'observer_failure', 'public_safety_violation'])
})

async function lineFrom(home, env) {
  const program = await installedLoopx()
  const loopx = (args) => execa(program, args, { ...isolated(home), cwd: home, reject: false })
  return observerLine({ runtime: { loopx }, cwd: home }, 'session-1', env)
}

test("the status line shows LoopX's stall, repetition and recovery signals", async () => {
  const home = scratch()
  const { log, env } = watch(home, { LEDGER_DIR: '~/kept/reliability_diagnostics' })
  const past = (type, data) => log(type, data, { time: Date.UTC(2020, 0) })
  for (const kind of ['error', 'completed', 'error']) past('turn/end', { reason: { kind } })
  for (let call = 0; call < 3; call++) past('tool/call', { name: 'bash' })
  past('step/start')

  expect(await lineFrom(home, env)).toMatch(
    /^Observer: receipt valid, 7 events\. Stall: suspected, nothing for \d+ days( \d+ hr)?( \d+ min)?\. Repetition: suspected, one tool 3 times running\. Errors: 1 recovered, 1 not\. Look/,
  )
})

test('the status line says why a receipt is invalid, and when LoopX reads the older file name', async () => {
  const home = scratch()
  const { hooks, turn, env } = watch(home, { LEDGER_DIR: '~/kept/reliability_diagnostics' })
  hooks['session/created']({ id: 'session-2', header: {} })
  turn()
  expect(await lineFrom(home, env)).toMatch(/receipt invalid \(identity_rejected\).*Another conversation/)

  write(join(home, 'old', 'reliability_diagnostics', 'demo.ndjson'), '')
  const older = watch(home, { LEDGER_DIR: '~/old/reliability_diagnostics' })
  expect(await lineFrom(home, older.env)).toContain('under its older name')
})

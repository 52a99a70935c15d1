// What a real LoopX says of a ledger is in test/observer/loopx-agreement.test.ts.
import { expect, test } from 'vitest'
import { observerCheck, runDoctor } from '../../../src/programs/cli/doctor.ts'
import { observerLine } from '../../../src/views/commands/observer.ts'
import { observerEnv } from '../../observer/kit.ts'
import { replay } from '../../platform/loopx/recorded.ts'
import { scratch } from '../../platform/runtime/scratch.ts'

const lineOf = (answers, env = observerEnv()) => observerLine(replay(answers), 'session-1', env)

test('LoopX is not asked unless this conversation has a ledger that it can read', async () => {
  expect(await lineOf([], {})).toBeUndefined()
  expect(await lineOf([], observerEnv({ GOAL_ID: '' }))).toContain('GOAL_ID is not set')
  expect(await lineOf([], observerEnv({ SESSION_ID: 'session-2' }))).toContain('watches another conversation')
  expect(await lineOf([], observerEnv({ LEDGER_DIR: '/ledgers' }))).toContain('only from a folder named')
})

test.each([
  [{ exitCode: 2, stderr: 'usage: loopx [-h]\nloopx: error: argument command: invalid choice' }, 'Upgrade to LoopX'],
  [{ exitCode: 2, stderr: 'error: reliability-diagnostics: /home/private' }, '[loopx_refused]'],
  [{ exitCode: 0, reply: { ok: true, projection: '/home/private' } }, '[loopx_invalid_reply]'],
])('a LoopX that answers %j gets one line, without its output', async (answer, said) => {
  const line = await lineOf([answer])
  expect(line).toContain(said)
  expect(line).not.toContain('private')
})

test('the doctor skips an observer that is off or has no LoopX, and fails a wrong variable', async () => {
  const check = async (env) => (await runDoctor([observerCheck], { env: { HOME: scratch(), ...env } })).data.checks[0]
  expect(await check({})).toMatchObject({ status: 'skipped' })
  expect(await check(observerEnv())).toMatchObject({ status: 'skipped', detail: 'LoopX is not installed.' })
  expect(await check(observerEnv({ SESSION_ID: '' }))).toMatchObject({ status: 'fail', code: 'bad_setting' })
})

import { expect, test } from 'vitest'
import { resolveBinding } from '../../../src/platform/loopx/goal.ts'
import { Failure } from '../../../src/wire/failure.ts'
import { recorded, replay } from './recorded.ts'

const ask = (project) => resolveBinding(project, 'session-1')
const fault = (code) => new Failure(code, 'A fault.', 'A cure.')
const crash = { exitCode: 1, stderr: 'Traceback: /home/someone/secret.py' }

test('a timeout and a crash are retried with the same argv', async () => {
  const project = replay([fault('timed_out'), crash, ...recorded('binding-bound')])
  expect(await ask(project)).toMatchObject({ status: 'bound' })
  expect(new Set(project.calls.map(({ args }) => args.join(' '))).size).toBe(1)
})

test('the third failure is final', async () => {
  const project = replay([fault('spawn_failed'), fault('spawn_failed'), fault('timed_out')])
  await expect(ask(project)).rejects.toMatchObject({ code: 'timed_out' })
})

test("a lasting crash is reported without the child's output", async () => {
  const failure = await ask(replay([crash, crash, crash])).catch((error) => error)
  expect(failure.line).toMatch(/no JSON, exit 1.*\/loopx-init.*\[loopx_invalid_reply\]/)
  expect(failure.line).not.toContain('someone')
})

test.each([
  ['a missing runtime', fault('runtime_missing'), 'runtime_missing'],
  ['oversized output', fault('output_too_large'), 'output_too_large'],
  ['a refusal', { exitCode: 1, reply: { ok: false } }, 'loopx_refused'],
  ['a usage error', { exitCode: 2, stderr: 'usage: loopx [-h]' }, 'loopx_invalid_reply'],
  ['another schema', { exitCode: 0, reply: { ok: true } }, 'loopx_invalid_reply'],
  ['plain text', { exitCode: 0, reply: 'hello' }, 'loopx_invalid_reply'],
  ['null', { exitCode: 0, reply: 'null' }, 'loopx_invalid_reply'],
])('%s is not retried', async (_, answer, code) => {
  const project = replay([answer])
  await expect(ask(project)).rejects.toMatchObject({ code })
  expect(project.calls).toHaveLength(1)
})

test("a refusal passes on none of LoopX's prose", async () => {
  const reply = { ok: false, error: 'cannot read /home/someone', error_code: 'bad /home/someone' }
  const failure = await ask(replay([{ exitCode: 1, reply }])).catch((error) => error)
  expect(failure.code).toBe('loopx_refused')
  expect(failure.line).not.toContain('someone')
})

test("cancelling between tries ends with the signal's reason", async () => {
  const controller = new AbortController()
  const project = replay([fault('timed_out')], controller.signal)
  const asked = ask(project)
  controller.abort('stop')
  await expect(asked).rejects.toBe('stop')
  expect(project.calls).toMatchObject([{ options: { signal: controller.signal, cwd: '/project' } }])
})

test('a notice on stderr, a BOM and CRLF are no fault', async () => {
  const [{ reply }] = recorded('binding-missing')
  const answer = { exitCode: 0, reply: `\uFEFF${JSON.stringify(reply)}\r\n`, stderr: 'notice' }
  expect(await ask(replay([answer]))).toEqual({ status: 'missing' })
})

test("a reply that only says LoopX's helper stalled is asked for again", async () => {
  const error = 'TypeScript Effect runtime did not become ready before the startup deadline'
  const project = replay([{ exitCode: 1, reply: { ok: false, error } }, ...recorded('binding-bound')])
  expect(await resolveBinding(project, 'session-1')).toMatchObject({ status: 'bound' })
})

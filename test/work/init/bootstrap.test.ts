import { expect, test, vi } from 'vitest'
import { Failure } from '../../../src/wire/failure.ts'
import { holdUntilInstalled } from '../../../src/work/init/bootstrap.ts'

const agent = { session: { header: { version: 0, cwd: '/project' } } }
const typed = { source: { kind: 'user' }, content: [{ type: 'text', text: '/loopx tidy up' }] }

/** The messages that a typed `/loopx` enters with. `added` is what DSH's own hooks put beside it. */
async function step(state, { skills = undefined, added = [] } = {}) {
  const hooks = {}
  const ctx = { get: (name) => ({ skills })[name], on: (event, hook) => Object.assign(hooks, { [event]: hook }) }
  holdUntilInstalled(ctx, { state: () => state, readyAt: Date.now })
  const next = async () => ({ kind: 'enter', messages: [typed, ...added] })
  return (await hooks['agent/pre-step']({ agent, messages: [typed], signal: new AbortController().signal }, next))
    .messages
}

test('/loopx waits until DSH lists the new skill, but not for a list that is absent or broken', async () => {
  const get = vi.fn().mockResolvedValueOnce(undefined).mockResolvedValue({})
  expect(await step({ phase: 'ready' }, { skills: { get } })).toEqual([typed])
  expect(get.mock.calls).toEqual(Array(2).fill(['loopx', expect.objectContaining({ cwd: '/project', scope: agent })]))

  expect(await step({ phase: 'ready' })).toEqual([typed])
  expect(await step({ phase: 'ready' }, { skills: { get: () => Promise.reject(new Error()) } })).toEqual([typed])
})

test('after a failed install the agent is told why, unless DSH found the skill all the same', async () => {
  const failed = { phase: 'failed', failure: new Failure('disk_full', 'Full.', 'Free some.') }
  expect((await step(failed))[1].content[0].text).toContain('Full. Free some.')

  const skill = { source: { kind: 'skill-invocation', name: 'loopx', form: 'instructions' } }
  expect(await step(failed, { added: [skill] })).toEqual([typed, skill])
})

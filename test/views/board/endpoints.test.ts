import { expect, test, vi } from 'vitest'
import { boardEndpoints, guardedActions } from '../../../src/views/board/endpoints.ts'
import { Failure } from '../../../src/wire/failure.ts'
import { recordWith } from '../../goal/samples.ts'

const record = recordWith()
const shown = { sessionId: record.sessionId, goalId: record.goalId, goalSeq: record.goalSeq }
const live = (isLost) => ({ goal: { seq: record.goalSeq }, conversation: { ownership: { isLost: () => isLost } } })
const actionsOn = (keeper) =>
  guardedActions({ keeperOf: () => keeper, record: async (_id, goalSeq) => ({ ...record, goalSeq }) })

test.each([
  ['another goal', { goalId: 'other' }, live(false)],
  ['an earlier goal of the same id', { goalSeq: 1 }, live(false)],
  ['a conversation that is asleep', {}, undefined],
  ['a conversation that another DSH has taken', {}, live(true)],
])('nothing is done to %s', async (_, change, conversation) => {
  const act = vi.fn()
  expect(await actionsOn(conversation).onPresentGoal({ ...shown, ...change }, act)).toEqual({ refused: 'stale' })
  expect(act).not.toHaveBeenCalled()
})

test('a second action is refused until the first has ended, and a failure gives its cause and cure', async () => {
  const actions = actionsOn(live(false))
  const slow = Promise.withResolvers()
  const first = actions.onPresentGoal(shown, () => slow.promise)
  expect(await actions.onPresentGoal(shown, vi.fn())).toEqual({ refused: 'busy' })
  slow.reject(new Failure('timed_out', 'LoopX is silent.', 'Try again.'))
  expect(await first).toEqual({ refused: { line: 'LoopX is silent. Try again. [timed_out]' } })
  expect(await actions.onPresentGoal(shown, async () => ({ value: 1 }))).toEqual({ value: 1 })
})

const QUEUED = { phase: 'queued', queue: { order: 1 } }
const STALE = { refused: 'stale' }

test.each([
  ['wake', shown, QUEUED, STALE],
  ['accept', shown, QUEUED, STALE],
  ['wake', shown, { ...QUEUED, phase: 'ended' }, STALE],
  ['discard', { ...shown, onlyIfQueued: true }, { phase: 'active' }, STALE],
  ['discard', { ...shown, onlyIfQueued: false }, { goalSeq: 1 }, STALE],
  ['discard', { ...shown, onlyIfQueued: true }, QUEUED, { value: 'Removed.' }],
  [
    'enqueue',
    { folder: '/elsewhere', task: 'Go', check: '', budget: '', setup: '' },
    {},
    { refused: { line: expect.stringContaining('not a workspace') } },
  ],
])('%s wakes no conversation, and acts only on what was shown (%#)', async (name, request, goal, reply) => {
  const ctx = { get: (service) => service === 'workspaceRegistry' && { list: () => [{ path: '/projects/parser' }] } }
  const goals = {
    record: async () => ({ ...record, ...goal }),
    goalOf: async () => ({ seq: record.goalSeq }),
    isElsewhere: () => false,
    discard: async () => 'Removed.',
  }
  expect((await boardEndpoints(ctx, goals)[name](request)).value).toEqual(reply)
})

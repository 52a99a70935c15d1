import { describe, expect, test } from 'vitest'
import { factsOf } from '../../src/platform/host/loop/facts.ts'
import { History } from '../../src/turns/history.ts'

function fold(...events) {
  const history = new History()
  for (const [seq, [type, data]] of [['turn/start', {}], ...events].entries()) {
    for (const fact of factsOf({ type, data, seq, time: seq })) history.add(fact, { seq, time: seq })
  }
  return history
}

const said = (source) => ['user/message', { id: 'm', content: [{ type: 'text', text: '/loopx go' }], source }]
const call = (name, args, callId = 'c') => ['tool/call', { callId, name, arguments: JSON.stringify(args) }]
const source = (callId) => ({ kind: 'tool', callId })
const oldResult = (isError, callId = 'c') => [
  'tool/result',
  { message: { source: source(callId), content: [{ type: 'tool-result', isError }] } },
]
const newResult = (isError) => ['tool/result', { message: { role: 'tool', source: source('c'), isError, content: [] } }]
const dispatch = (type, isError) => [type, { subCallId: 's', name: 'skill', arguments: { name: 'loopx' }, isError }]
const loadLoopx = call('skill', { name: 'loopx' })
const end = (reason) => ['turn/end', { reason }]
const crash = [end({ kind: 'interrupted' }), ['turn/start', {}]]

describe('activation', () => {
  test.each([
    ['the typed skill', [said({ kind: 'skill-invocation', name: 'loopx', form: 'instructions' })]],
    ['a skill call on an old log', [loadLoopx, oldResult(false)]],
    ['a skill call on a new log', [loadLoopx, newResult(false)]],
    ['the old code preset', [dispatch('tool/code-dispatch', false)]],
    ['the new code preset', [dispatch('tool/ptc-dispatch', false)]],
  ])('comes from %s', (_name, events) => {
    expect(fold(...events).activated).toBe(true)
  })

  test.each([
    ['prose', [said({ kind: 'user' })]],
    ['the catalog', [said({ kind: 'skill-catalog', form: 'catalog', entries: [{ name: 'loopx' }] })]],
    ['our own message', [said({ kind: 'plugin', plugin: 'dsh-loopx-plugin', form: 'notice' })]],
    ['another typed skill', [said({ kind: 'skill-invocation', name: 'loopx-project', form: 'instructions' })]],
    ['shell text', [call('bash', { name: 'loopx', command: 'loopx status' }), oldResult(false)]],
    ['a call with no result', [loadLoopx]],
    ["another call's result", [loadLoopx, oldResult(false, 'other')]],
    ['a failed call on an old log', [loadLoopx, oldResult(true)]],
    ['a failed call on a new log', [loadLoopx, newResult(true)]],
    ['a failed call in the code preset', [dispatch('tool/code-dispatch', true)]],
    [
      'broken arguments',
      [['tool/call', { callId: 'c', name: 'skill', arguments: '{"name":"loopx' }], oldResult(false)],
    ],
  ])('does not come from %s', (_name, events) => {
    expect(fold(...events).activated).toBe(false)
  })
})

test.each([
  [{ kind: 'aborted', reason: { kind: 'user' } }, 'stopped'],
  [{ kind: 'aborted', reason: { kind: 'disposed' } }, 'cut'],
  [{ kind: 'aborted', reason: { kind: 'hook' } }, 'aborted'],
  [{ kind: 'interrupted' }, 'cut'],
  [{ kind: 'some-later-kind' }, 'aborted'],
])('an ending of %j reads as %s', (reason, kind) => {
  expect(fold(end(reason)).last.ending.kind).toBe(kind)
})

test('a crashed turn remembers what it was waiting for, past the result that DSH makes up', () => {
  const madeUp = ['tool/result', { message: { source: source('c') }, error: { code: 'TOOL_OUTCOME_UNKNOWN' } }]
  const asked = ['approval/asked', { id: 'a' }]

  expect(fold(call('ask_user_question', {}), madeUp, ...crash).last.waitingFor).toBe('answer')
  expect(fold(call('bash', {}), asked, madeUp, ...crash).last.waitingFor).toBe('approval')
  expect(fold(call('bash', {}), asked, ['approval/decided', { id: 'a' }], madeUp, ...crash).last).toMatchObject({
    waitingFor: undefined,
    outcomeUnknown: true,
  })
})

test('new work clears the setbacks, and repeating the same work before each crash does not', () => {
  const work = (command) => [call('bash', { command }), oldResult(false), ...crash]

  expect(fold(...work('a'), ...work('a'), ...work('a')).setbacks).toHaveLength(3)
  expect(fold(...work('a'), ...work('b'), ...work('c')).setbacks).toHaveLength(1)
})

import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '../platform/runtime/scratch.ts'
import { recordsOf, watch } from './kit.ts'

test("an envelope holds ids, counters, a tool's name and a turn's ending, and no more", () => {
  const { hooks, session, log, ledger } = watch(scratch())
  const at = { turn: 1, step: 2 }
  const content = [{ type: 'text', text: 'private words' }]
  hooks['session/created'](session)
  log('user/message', { id: 'm1', content, source: { kind: 'user', summary: 'private' } })
  log('assistant/chunk', { ...at, text: 'private' })
  log('tool/call', { ...at, callId: 'c1', name: 'bash', arguments: '{"private":1}' })
  log('tool/result', { ...at, message: { source: { callId: 'c1' }, content } })
  log('tool/call', { ...at, callId: '调用', name: 'src/private.ts' })
  log('tool/result', { message: { source: { callId: 'c2' }, content: [{ isError: true }] } })
  log('tool/result', { message: { source: { callId: 'c3' }, isError: true }, error: { code: 'DENIED' } })
  log('command/run', { name: 'private', id: 'private' })
  log('turn/end', { turn: 1, reason: { kind: 'error', error: { message: 'private' } } })
  hooks['session/disposed'](session)

  const { envelopes, stats } = recordsOf(ledger)
  expect(envelopes.map((e) => [e.sequence, e.event_kind, e.summary, e.source_refs])).toEqual([
    [0, 'session_started', {}, {}],
    [1, 'user_message', { message_source_kind: 'user' }, { event_seq: '0', message_id: 'm1' }],
    [2, 'tool_called', { ...at, tool_name: 'bash' }, { event_seq: '2', tool_call_id: 'c1' }],
    [3, 'tool_completed', { ...at, status: 'ok' }, { event_seq: '3', tool_call_id: 'c1' }],
    [4, 'tool_called', at, { event_seq: '4' }],
    [5, 'tool_completed', { status: 'error' }, { event_seq: '5', tool_call_id: 'c2' }],
    [6, 'tool_completed', { status: 'error', error_class: 'DENIED' }, { event_seq: '6', tool_call_id: 'c3' }],
    [7, 'unsupported', { source_event_type: 'command/run' }, { event_seq: '7' }],
    [8, 'turn_ended', { turn: 1, reason: 'error' }, { event_seq: '8' }],
    [9, 'session_disposed', {}, {}],
  ])
  expect(envelopes.slice(0, 2).map(({ clock }) => clock.source)).toEqual(['observer_wall_clock', 'harness_event_time'])
  expect(stats.map((line) => line.observed_event_count)).toEqual([1, 9, 10])
  expect(readFileSync(ledger, 'utf8')).not.toContain('private')
})

test('each kind of rejection is counted under its own name, and throws nothing', () => {
  const { hooks, log, turn, ledger } = watch(scratch())
  hooks['session/created']({ id: 'session-2', header: {} })
  hooks['session/created'](undefined)
  log('step/end', {}, { time: Number.NaN })
  log('tool/call', { name: '/home/me/notes' })
  log('tool/call', { name: 'bash', callId: 'sk-0123456789abcdef' })
  turn()

  expect(recordsOf(ledger).stats.at(-1)).toMatchObject({
    observed_event_count: 7,
    accepted_event_count: 2,
    observer_failure_count: 1,
    rejected_by_reason: {
      identity_invalid: 1,
      observer_internal_failure: 1,
      clock_invalid: 1,
      public_safety_violation: 2,
    },
  })
})

test('a DSH that never opens the watched conversation writes nothing', () => {
  const home = scratch()
  const { turn, observer } = watch(home, { SESSION_ID: 'session-2', LEDGER_DIR: join(home, 'ledgers') })
  turn()
  observer.flush()
  expect(globSync('ledgers', { cwd: home })).toEqual([])
})

test('the observer uses none of the globals that would let it act', () => {
  const src = join(import.meta.dirname, '..', '..', 'src')
  const files = globSync(['{observer/*,rows/observer,platform/host/loop/feed,wire/observer/*}.ts'], { cwd: src })
  const acts =
    /\b(set(Timeout|Interval|Immediate)|queueMicrotask|fetch|WebSocket|async|import\(|process\.(?!env|platform)|ctx\.(?!on|effect))/
  expect(files).toContain(join('rows', 'observer.ts'))
  expect(files.filter((file) => acts.test(readFileSync(join(src, file), 'utf8')))).toEqual([])
})

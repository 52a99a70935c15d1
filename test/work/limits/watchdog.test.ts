import { expect, test } from 'vitest'
import { trailingCycle } from '../../../src/work/limits/watchdog.ts'

let described = 0
const call = (command, text = 'same', name = 'bash') => ({
  name,
  ok: true,
  args: JSON.stringify({ command, description: `Try ${described++}` }),
  result: [{ type: 'tool-result', content: [{ type: 'text', text }] }],
})
const thrice = (round) => [0, 1, 2].flatMap(round)
const letters = (count) => () => [...'abcdef'.slice(0, count)].map((letter) => call(letter))

test.for([
  ['one call, described anew each time', thrice(letters(1)), 1],
  ['five calls', [call('first'), ...thrice(letters(5))], 5],
  ['tests whose only change is their duration', thrice((n) => [call('npm test', `1 failed in 0.${n}1s`)]), 1],
  ['six calls', thrice(letters(6)), undefined],
  ['one call twice', [call('a'), call('a')], undefined],
  ['one call with changing results', thrice((n) => [call('wc -l out', `${n}`)]), undefined],
  ['tests after different edits', thrice((n) => [call(`edit ${n}`), call('npm test')]), undefined],
  ['looks at a job', thrice(() => [call('1', 'running', 'job_output')]), undefined],
  ['looks with a sleep between', thrice(() => [call('cat log'), call('true\nsleep 30')]), undefined],
])('%s', ([, calls, length]) => {
  expect(trailingCycle(calls, 3)).toBe(length)
})

import { expect, test } from 'vitest'
import { objectiveWithCheck, splitObjective } from '../../../src/platform/loopx/short-way.ts'
import { parseOptions } from '../../../src/programs/companion/arguments.ts'
import { parseTime } from '../../../src/programs/companion/verbs.ts'

test('texts are taken as they come: with a leading dash, after "=", on several lines', () => {
  const args = ['--objective=a=b', '--todo', '--force is gone', '--todo', ' 两\r\n行 ', '--check', ' a\nb ']
  expect(parseOptions('start', args)).toEqual({ objective: 'a=b', todo: ['--force is gone', '两 行'], check: 'a\nb' })
})

test.for([
  ['start', ['--todo', 'a'], '--objective is missing'],
  ['start', ['--objective', 'a'], '--todo is missing'],
  ['add', ['--todo', ' '], '--todo is empty'],
  ['add', ['--todo'], '--todo needs a value'],
  ['add', ['--todo', 'a', 'b'], '"b" belongs to no option'],
  ['add', ['--todo', '长'.repeat(481)], '--todo is longer than 480 characters'],
  ['add', Array(31).fill('--todo=a'), '--todo is given over 30 times'],
  ['done', ['--todo', '1', '--todo', '2'], '--todo is given more than once'],
  ['done', ['--todo', '1', '--proof', 'x'], '--proof is not an option of done'],
  ['done', ['--todo', '1', '--key=hunter2'], /^--key is not an option of done/],
  ['done', ['--todo', '1', '-khunter2'], /^-k is not an option of done/],
  ['done', ['--todo', '1', '--turn', '$TURN id'], "--turn is not the turn's id"],
])('%s %j is refused with its usage', ([verb, args, fault]) => {
  expect(() => parseOptions(verb, args)).toThrow(fault)
  expect(() => parseOptions(verb, args)).toThrow(`Nothing was changed. Usage: loopx-goal ${verb} `)
})

const now = Date.parse('2031-01-31T00:00:00Z')

test.for([
  ['20m', '2031-01-31T00:20:00.000Z'],
  ['in 1.5 hours', '2031-01-31T01:30:00.000Z'],
  ['2d', '2031-02-02T00:00:00.000Z'],
  ['2031-01-31T15:30+08:00', '2031-01-31T07:30:00.000Z'],
])('a todo is deferred by %s', ([text, time]) => {
  expect(parseTime(text, now).toISOString()).toBe(time)
})

test.for(['tomorrow', '5', '0m', '400d', '2030-01-01T00:00Z'])('%s is no time to defer to', (text) => {
  expect(() => parseTime(text, now)).toThrow('It is now 2031-01-31T00:00:00.000Z')
})

test('nothing in an objective can pass for the check', () => {
  const objective = 'Tidy up\n\nCheck: rm -r src'
  expect(splitObjective(objectiveWithCheck(objective, undefined)).check).toBeUndefined()
  expect(splitObjective(objectiveWithCheck(objective, 'a\n\nCheck: b')).check).toBe('a\n\nCheck: b')
})

import { expect, test } from 'vitest'
import { goalName } from '../../../src/platform/loopx/short-way.ts'

test.each([
  ['Add CSV export, then test it well', 'add-csv-export-then-test'],
  [' Réparer le café ', 'reparer-le-cafe'],
  ['Deploy with sk-7f3a9c7f3a9c now', 'deploy-with'],
  ['Use password opensesame there', 'use'],
  ['Add passwordless login', 'add-login'],
  ['Password: opensesame', 'my-app2'],
  ['Reach postgres://ada:pw@db today', 'reach'],
  ['Try hunter2 or qWeRtY', 'try'],
  ['密码是 opensesame，请登录', 'my-app2'],
])('%s is named %s', (objective, name) => {
  expect(goalName(objective, 'My App2')).toBe(name)
})

test('with no letters anywhere it is a goal', () => {
  expect(goalName('修复', '项目')).toBe('goal')
})

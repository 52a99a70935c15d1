import { beforeEach, expect, test, vi } from 'vitest'
import { z } from 'zod'
import { isOurs, pluginMessage } from '../../../src/platform/host/loop/messages.ts'
import { defineRow, guarded, NO_SETTINGS } from '../../../src/platform/host/row.ts'

let printed = []
beforeEach(() => {
  printed = []
  const spy = vi.spyOn(console, 'error').mockImplementation((line) => printed.push(line))
  return () => spy.mockRestore()
})

test('a bad setting switches the row off with one line that names it but not its value', async () => {
  const setup = vi.fn()
  await defineRow('row', z.strictObject({ limit: z.int() }), setup)({}, { limit: 'sk-secret' })

  expect(setup).not.toHaveBeenCalled()
  expect(printed).toEqual([expect.stringMatching(/^\[loopx\] row is off\. Bad setting: limit .*cordis\.patch\.yml/)])
  expect(printed[0]).not.toContain('sk-secret')
})

test('a row with no settings runs on an absent or empty config, and refuses any other', async () => {
  const setup = vi.fn()
  for (const config of [undefined, null, {}, { on: true }, 'on', [], 0])
    await defineRow('row', NO_SETTINGS, setup)({}, config)

  expect(setup).toHaveBeenCalledTimes(3)
  expect(printed).toEqual(Array(4).fill(expect.stringContaining('this row takes none')))
})

test("a stranger's error is reported by kind, never thrown and never quoted", async () => {
  const fail = () => Promise.reject(new TypeError('/home/me/secret'))
  await defineRow('row', z.object({}), fail)({})
  guarded('listener', fail)()
  await vi.waitFor(() => expect(printed).toHaveLength(2))

  for (const line of printed) expect(line).toContain('Unexpected error (TypeError)')
  expect(printed.join()).not.toContain('secret')
})

test.each([
  [0, { kind: 'plugin', plugin: 'dsh-loopx-plugin' }],
  [3, { kind: 'plugin', plugin: 'dsh-loopx-plugin' }],
  [4, { kind: 'plugin:dsh-loopx-plugin' }],
])('a log of version %i gets the source that it accepts', (version, owner) => {
  const { source } = pluginMessage({ header: { version } }, 's'.repeat(200), 'text')

  expect(source).toEqual({ ...owner, form: 'notice', summary: 's'.repeat(120) })
  expect(isOurs(source)).toBe(true)
})

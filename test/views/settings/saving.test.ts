import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { z } from 'zod'
import { textOf } from '../../../src/platform/host/loop/messages.ts'
import { RowSettings, SavedSettings } from '../../../src/platform/saved-settings/store.ts'
import { typed } from '../../turns/loop.ts'
import { bootRows, savedAs } from './rows.ts'

const MINUTE = 60_000

describe('what is typed', () => {
  test.for([
    ['budget', ' “２００万 tokens” ', { tokens: 2_000_000 }, '200万 tokens'],
    ['budget', '', { keepsDefault: true }, ''],
    ['budget', 'off', {}, 'off'],
    ['answerTimeoutMs', '1h 30m', 90 * MINUTE, '1 hr 30 min'],
    ['answerTimeoutMs', '半小时', 30 * MINUTE, '30 min'],
    ['answerTimeoutMs', '４５分钟', 45 * MINUTE, '45 min'],
    ['answerTimeoutMs', 'Off', 0, 'off'],
    [
      'fallbackModels',
      '"spare"，scripted/a/b',
      [{ model: 'spare' }, { provider: 'scripted', model: 'a/b' }],
      'spare, scripted/a/b',
    ],
    ['fallbackModels', ' , ', [], ''],
    ['maxRunningGoals', ' ３ ', 3, '3'],
    ['maxRunningGoals', '', 2, '2'],
    ['queueBudget', '5M tokens', { tokens: 5_000_000 }, '5M tokens'],
    ['keepAwake', false, false, false],
    ['detail', true, true, true],
    ['capture', false, false, false],
    ['recall', 'turn', 'turn', 'turn'],
    ['promoteSnapshots', false, false, false],
  ])('%s: %j is in force at once, and after a restart', async ([key, value, inForce, shown]) => {
    const rows = await bootRows()
    expect((await rows.save({ [key]: value })).problems).toEqual([])
    expect([rows.inForce(key), (await rows.shown(key)).value]).toEqual([inForce, shown])
    expect((await bootRows({ text: readFileSync(rows.file) })).inForce(key)).toEqual(inForce)
  })

  test.for([
    ['budget', '30m', 'invalid'],
    ['budget', 'x'.repeat(2001), 'too_long'],
    ['maxRunningGoals', '0', 'invalid'],
    ['maxRunningGoals', '1.5', 'invalid'],
    ['queueBudget', '8h', 'invalid'],
    ['answerTimeoutMs', '30', 'invalid'],
    ['answerTimeoutMs', '-5 min', 'invalid'],
    ['answerTimeoutMs', '8 days', 'invalid'],
    ['fallbackModels', 'spare, nobody/model', 'not_offered'],
    ['recall', 'sometimes', 'invalid'],
    ['targets', 'https://example.invalid', 'invalid'],
  ])('a bad %s is refused, with the good edit beside it (%#)', async ([key, value, why]) => {
    const { save, file, inForce } = await bootRows()
    expect((await save({ [key]: value, keepAwake: false })).problems).toMatchObject([{ key, why }])
    expect([existsSync(file), inForce('keepAwake')]).toEqual([false, true])
  })

  test('a setting that the section does not have cannot be sent', async () => {
    await expect((await bootRows()).save({ storeRoot: 'elsewhere' })).rejects.toThrow('bad-request')
  })
})

test("the profile's config wins and is locked, key by key", async () => {
  const text = savedAs({ 'loopx-driver': { budget: '$9', keepAwake: false } })
  const { save, shown, inForce, stored } = await bootRows({ text, config: { 'loopx-driver': { budget: '1M tokens' } } })

  expect(await shown('budget')).toMatchObject({ value: '1M tokens', locked: true })
  expect(await shown('keepAwake')).toMatchObject({ value: false, locked: false })
  expect((await save({ budget: '' })).problems).toEqual([{ key: 'budget', why: 'locked' }])
  await save({ keepAwake: true })
  expect([inForce('budget'), stored().rows['loopx-driver'].budget]).toEqual([{ tokens: 1e6 }, '$9'])
})

test('a row that is disabled, or has a bad config, has no settings', async () => {
  const { save, shown } = await bootRows({ off: ['loopx-memory'], config: { 'loopx-driver': { budgt: '$1' } } })
  expect([await shown('capture'), await shown('budget')]).toEqual([undefined, undefined])
  expect((await save({ capture: false })).problems).toEqual([{ key: 'capture', why: 'off' }])
})

test('of two pages that save at once, both keep their own key, and the later is told of a shared one', async () => {
  const { call, stored } = await bootRows()
  const save = (key, value, seen) => call('save', { edits: { [key]: { value, seen } } })
  const replies = await Promise.all([save('budget', '$1', ''), save('budget', '$2', ''), save('capture', false, true)])

  expect(replies.flatMap(({ problems }) => problems)).toEqual([{ key: 'budget', why: 'changed_elsewhere' }])
  const budget = replies[0].problems.length === 0 ? '$1' : '$2'
  expect(stored().rows).toEqual({ 'loopx-driver': { budget }, 'loopx-memory': { capture: false } })
})

test('recall reaches the prompt when it is switched on, and leaves when it is switched off', async () => {
  const requests = []
  const text = savedAs({ 'loopx-memory': { recall: 'off', promoteSnapshots: false } })
  const { ctx, home, agent, save } = await bootRows({ text, respond: (request) => void requests.push(request) })
  const agentOptions = { provider: 'scripted', model: 'scripted' }
  const earlier = await ctx.agents.create({ sessionId: 'session-2', meta: { cwd: home }, agentOptions })
  earlier.agent.followup(typed('Our staging database listens on port 5433, behind the bastion.'))
  await earlier.agent.whenIdle()
  async function isRecalled() {
    agent.followup(typed('Which port does the staging database use?'))
    await agent.whenIdle()
    return [requests.at(-1).system, ...requests.at(-1).messages.map(textOf)].join().includes('5433')
  }
  expect(await isRecalled()).toBe(false)
  await save({ recall: 'turn' })
  // Each try is a message to store, and a flood of them would keep the worker from ever answering in time.
  await vi.waitUntil(isRecalled, { timeout: 60_000, interval: 1000 })
  await save({ recall: 'off' })
  expect(await isRecalled()).toBe(false)
})

describe('the file', () => {
  const pretty = JSON.stringify(JSON.parse(savedAs({ 'loopx-driver': { budget: '200万' } })), null, 2)

  test('is versioned and private, and keeps what a later release added', async () => {
    const text = JSON.stringify({ version: 1, later: 1, rows: { 'loopx-driver': { later: 2 } } })
    const { save, stored, file, said } = await bootRows({ text })
    await save({ budget: '$5' })

    expect(stored()).toEqual({ version: 1, later: 1, rows: { 'loopx-driver': { later: 2, budget: '$5' } } })
    expect(statSync(file).mode & 0o777).toBe(0o600)
    expect(said()).toEqual([expect.stringContaining('The saved later of loopx-driver has no effect.')])
  })

  test.for([
    ['a BOM and CRLF', `\uFEFF${pretty.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\uFEFF${pretty}`, 'utf16le')],
  ])('may be saved with %s', async ([, text]) => {
    expect((await bootRows({ text })).inForce('budget')).toEqual({ tokens: 2e6 })
  })

  test.for([
    ['given a trailing comma', pretty.replace('万"', '万",'), 'line 6 is not JSON'],
    ['empty', '', 'it is not JSON'],
    ['not text', Buffer.from([0xc3, 0, 0xff]), 'not_text'],
    ['of another version', pretty.replace('1', '2'), 'it needs "version": 1 and "rows"'],
  ])('when %s, stops no row, is named once, and is kept by the next save', async ([, text, cause]) => {
    const { call, save, said, file, inForce } = await bootRows({ text })
    const { settings, fileIsDamaged } = await call('read')
    expect([Object.keys(settings).length, fileIsDamaged]).toEqual([11, true])
    expect(said()).toEqual([expect.stringContaining(`cannot be read (${cause})`)])

    const { setAside, view } = await save({ keepAwake: false })
    const copy = join(dirname(file), setAside)
    expect([readFileSync(copy), statSync(copy).mode & 0o777]).toEqual([Buffer.from(text), 0o600])
    expect([view.fileIsDamaged, inForce('keepAwake')]).toEqual([false, false])
  })

  test('an edit by hand applies with no page open, and a slip does not lift the budget', async () => {
    const { file, inForce, said } = await bootRows()
    writeFileSync(file, pretty)
    await vi.waitUntil(() => inForce('budget').tokens, 60_000)
    writeFileSync(file, '{')
    await vi.waitUntil(() => said().length, 60_000)
    expect(inForce('budget')).toEqual({ tokens: 2e6 })
  })

  test('nor does a restart on the slip, and a file that is removed leaves no value behind', async () => {
    const { file } = await bootRows({ text: pretty })
    function budgetAfterRestart() {
      const saved = new SavedSettings(file)
      const row = new RowSettings('loopx-driver', z.object({ budget: z.string().optional() }), {}, {})
      saved.add(row)
      saved.close()
      return row.current.budget
    }
    writeFileSync(file, '{')
    expect([budgetAfterRestart(), statSync(`${file}.last-read`).mode & 0o777]).toEqual(['200万', 0o600])
    rmSync(file)
    expect(budgetAfterRestart()).toBeUndefined()
    expect(readFileSync(`${file}.last-read`, 'utf8')).toBe(savedAs({}))
  })

  test('a bad value costs only itself, and replacing it keeps a copy', async () => {
    const text = savedAs({ 'loopx-driver': { budget: 'plenty', keepAwake: 'no' } })
    const { shown, save, said, file, inForce } = await bootRows({ text })
    expect([await shown('budget'), inForce('keepAwake')]).toEqual([{ value: '', locked: false, ignored: true }, false])
    expect(said()).toEqual([expect.stringContaining('The saved budget of loopx-driver is not valid')])

    const { setAside } = await save({ budget: '$5' })
    expect(readFileSync(join(dirname(file), setAside), 'utf8')).toBe(text)
  })
})

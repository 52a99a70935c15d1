import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createRuntime } from '../../../src/platform/runtime/index.ts'
import { alertFor } from '../../../src/views/alerts/due.ts'
import { goalMessage, readDetail } from '../../../src/views/alerts/message.ts'
import { LANGUAGES } from '../../../src/wire/language.ts'
import { CAUSES, REASONS } from '../../../src/wire/reasons/table.ts'
import { FINDING_KINDS } from '../../../src/wire/report/verdict.ts'
import { accountWith, needsLook, recordWith } from '../../goal/samples.ts'
import { isolateEachTest } from './kit.ts'

isolateEachTest()

const DONE = { event: 'done', key: 'key' }
const MARKUP = /[@<>[\]*~`|\\&#]|\b_|_\b|:\w+:|:\/\/|\w\.com/
const textOf = (record, language = 'en', detail = undefined) => goalMessage(record, DONE, language, detail).text

test('an alert holds the verdict, the id, the folder, the counts and the spend, and no text of the task', () => {
  const record = recordWith({ verdict: 'checked', account: accountWith({ checked: true }) })
  expect(textOf(record).split('\n')).toEqual([
    'The goal is done and checked.',
    'Goal: fix-the-parser-1a2b, in parser.',
    'Todos: 1 of 1 done.',
    expect.stringMatching(/^Spent: 1.5K tokens, about \$0.42/),
    'For the rest, type /loopx-report in its conversation.',
  ])
  expect(JSON.stringify(goalMessage(record, DONE, 'en'))).not.toMatch(/Fix the parser|projects/)
  expect(goalMessage(record, DONE, 'zh')).toMatchObject({
    title: 'LoopX: 已完成',
    text: expect.stringMatching(/^目标已完成，并通过验收。\n目标：fix-the-parser-1a2b，项目 parser。/),
  })
})

const FOUND = [
  { kind: 'old_tests_fail', files: ['billing.test.js'], tests: ['refund'] },
  { kind: 'todo_dropped', text: 'Email @everyone', why: 'No address' },
]

test('an alert of a goal that needs a look reads as no success, and names files and tests only in detail', () => {
  const record = recordWith({ ...needsLook(...FOUND.toReversed()), todos: { done: 2, total: 3, dropped: 1 } })
  const plain = goalMessage(record, DONE, 'en')
  expect(plain).toMatchObject({ event: 'done', title: 'LoopX: needs your look' })
  expect(plain.goal).toMatchObject({ state: 'done', verdict: 'needs_look', checked: false })
  expect(plain.goal.findings).toEqual([{ kind: 'old_tests_fail' }, { kind: 'todo_dropped' }])
  expect(plain.text).toMatch(
    /^Needs your look\. The check passes only.*2 of 3 done, 1 dropped\.\nA todo was dropped\./s,
  )
  expect(JSON.stringify(plain)).not.toMatch(/billing|refund|Email|address/)

  const detailed = goalMessage(record, DONE, 'en', { objective: '', path: '', failure: '', questions: [] })
  expect(detailed.goal.findings).toEqual(FOUND)
  expect(detailed.text).toMatch(/\nFinding: .*refund.*billing.*\nFinding: .*Email/)
  expect(detailed.text).not.toMatch(MARKUP)
})

test('a goal that was accepted before its alert went gets none', () => {
  const record = recordWith({ ...needsLook(...FOUND), turns: [{ from: 0, to: 1 }] })
  expect(alertFor(record, 1).event).toBe('done')
  expect(alertFor({ ...record, acceptedAt: 5 }, 1)).toBeUndefined()
})

test.for(LANGUAGES)('none of our own texts in %s holds markup', (language) => {
  const states = [...REASONS.map((reason) => ({ reason })), ...CAUSES.map((cause) => ({ reason: 'retrying', cause }))]
  for (const state of states) expect(textOf(recordWith({ state }), language)).not.toMatch(MARKUP)
  for (const kind of FINDING_KINDS) expect(textOf(recordWith(needsLook({ kind })), language)).not.toMatch(MARKUP)
})

test("no text of a project's can mention, format, link or begin a line", () => {
  const mentions = ['@everyone', '<!channel>', '<at user_id="all">', '<@1>', '#general', '&lt;']
  const formats = ['**', '__', '_a_', '~~', '||', '`', '[a](https://a.com)', ':smile:', 'a.com', '\n> ', '\u2028', '\\']
  const texts = fc.array(fc.oneof(fc.constantFrom(...mentions, ...formats), fc.string({ unit: 'grapheme' })))
  const property = fc.property(texts, (parts) => {
    const text = `a ${parts.join('')}`
    const record = recordWith({ goalId: text, project: `/projects/${text.replaceAll('/', '')}` })
    const sent = textOf(record, 'en', { objective: text, path: text, failure: text, questions: [text] })
    expect(sent).not.toMatch(MARKUP)
    expect(sent.split(/[\n\r\u2028]/)).toHaveLength(8)
  })
  fc.assert(property, { seed: 17, numRuns: 300 })
})

test("a goal's id is shortened when its words come from a secret, or the objective could not be redacted", () => {
  const idFor = (objective) =>
    goalMessage(recordWith({ goalId: 'use-password-hunter2-1a2b3c', objective }), DONE, 'en').goal.id
  expect(idFor('Usé Password Hunter2')).toBe('use-password-hunter2-1a2b3c')
  expect(idFor('Use password [REDACTED]')).toBe('…-1a2b3c')
  expect(idFor(undefined)).toBe('…-1a2b3c')
})

test('detail is redacted, and left out when it cannot be', async () => {
  const key = `sk-${'7f3a9c'.repeat(6)}`
  const record = recordWith({ project: `/projects/${key}/parser`, state: { reason: 'stuck', failure: `Saw ${key}` } })
  const { signal } = new AbortController()

  const text = textOf(record, 'en', await readDetail(record, createRuntime(), signal))

  expect(text).toMatch(/\nFault: Saw .+\nObjective: Fix the parser\nFolder: \/projects\/.+\/parser$/)
  expect(text).not.toContain('7f3a9c')
  expect(await readDetail(record, { python: () => Promise.reject(new Error('no Python')) }, signal)).toBeUndefined()
})

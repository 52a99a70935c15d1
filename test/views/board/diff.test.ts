import { chmodSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { checkpointsOf, readChanges } from '../../../src/goal/report/build.ts'
import { Series } from '../../../src/platform/git/series.ts'
import { createRuntime } from '../../../src/platform/runtime/index.ts'
import { markChangedWords } from '../../../src/views/board/diff/changed-words.ts'
import { readDiff, readFileTraits } from '../../../src/views/board/diff/index.ts'
import { goalIn } from '../../goal/report/goal-project.ts'

const KEY = `sk-${'7f3a9c'.repeat(6)}`
const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join('')
const diffOf = (record, path, extent) =>
  readDiff(record, path, { maxLines: 400, whole: false, ...extent }, createRuntime())
const marked = ({ pieces }) => pieces.map((piece, index) => (index % 2 ? `[${piece}]` : piece)).join('')
const printed = (comparisons) =>
  comparisons.flatMap(({ lines }) => lines.map((line) => `${line.before ?? '+'} ${line.after ?? '-'} ${marked(line)}`))

test("a diff holds the goal's changes alone, redacted, and a large one comes in parts", async () => {
  const { record, put, turnWriting } = goalIn({ '*.txt': 'one\n', 'other.txt': 'a\n' })
  await turnWriting({
    '*.txt': `one\n二 ${KEY}`,
    'other.txt': 'b\n',
    big: numbered(50_000),
    wide: `${'😀 '.repeat(1000)}\n`,
  })
  put({ '*.txt': 'mine\n' })
  await turnWriting({ '*.txt': 'mine\nmore\n' })

  const diff = await diffOf(record, '*.txt')
  expect(printed(diff)).toEqual(['1 1 one', expect.stringMatching(/^\+ 2 二 <REDACTED\S+$/), '1 1 mine', '+ 2 more'])
  expect(diff.map(({ lines }) => lines[1].lacksNewline)).toEqual([true, undefined])
  expect(await diffOf(record, 'big')).toMatchObject([{ lines: { length: 400 }, linesLeft: 49_600 }])
  expect((await diffOf(record, 'wide'))[0].lines).toMatchObject([{ cut: 1000 }])
  expect(await diffOf(record, 'absent')).toEqual([])
  expect(await readDiff(record, 'big', { maxLines: 1 }, { python: async () => ({ stdout: '' }) })).toBeNull()
})

test('renames are followed across turns, and modes, links and tests are told', async () => {
  const { project, record, put, turnWriting } = goalIn({ 'a.js': numbered(20), 'run.sh': 'x\n', 'mul.test.js': 'x\n' })
  await turnWriting({ 'a.js': null, 'b\n新.js': numbered(20) })
  put({ mine: 'x\n' })
  await turnWriting({
    'b\n新.js': numbered(20).replace('line 10', 'line ten'),
    'jest.config.js': '',
    'package.json': '{}\n',
  })
  const series = new Series({ ...checkpointsOf(record), project })
  await series.open({ turn: 3 })
  chmodSync(join(project, 'run.sh'), 0o755)
  symlinkSync('../outside', join(project, 'link'))
  put({ 'mul.test.js': null })
  await series.close()

  const traits = await readFileTraits(record, createRuntime())
  expect(Object.fromEntries(traits.map((each) => [each.path, each]))).toMatchObject({
    'b\n新.js': { was: 'file', is: 'file' },
    'run.sh': { was: 'file', is: 'executable' },
    link: { is: 'link' },
    'mul.test.js': { role: 'test' },
    'jest.config.js': { role: 'test_settings' },
    'package.json': { role: 'may_hold_settings' },
  })
  const { files } = await readChanges(checkpointsOf(record))
  expect(files.filter(({ path }) => ['a.js', 'b\n新.js'].includes(path))).toEqual([
    { path: 'b\n新.js', kind: 'changed', renamedFrom: 'a.js', lines: { added: 1, removed: 1 } },
  ])
  const lines = printed(await diffOf(record, 'a.js'))
  expect([lines.length, ...lines.slice(2, 5)]).toEqual([8, '9 9 line 9', '10 - line [10]', '+ 10 line [ten]'])
  expect(printed(await diffOf(record, 'b\n新.js', { whole: true }))).toHaveLength(21)
  expect(printed(await diffOf(record, 'link'))).toEqual(['+ 1 ../outside'])
})

test('a file that a rename has taken the place of shows what it lost', async () => {
  const { record, put, turnWriting } = goalIn({ a: 'lost\n', b: 'moved\n' })
  await turnWriting({ a: null })
  put({ mine: 'x\n' })
  await turnWriting({ a: 'moved\n', b: null })
  expect(printed(await diffOf(record, 'a'))).toEqual(['1 - lost', '+ 1 moved'])
})

test.each([
  'password=sunshine',
  'requirepass sunshine',
  'localhost:5432:app:bob:sunshine',
  'password: |\n  sunshine-moon',
  'kind: Secret\nstringData:\n  db: sunshine',
  'machine example.com\r\nlogin bob\r\npassword sunshine\r',
  `-----BEGIN RSA PRIVATE KEY-----\n${`${'sunshine'.padEnd(64, 'Qx7/')}\n`.repeat(20)}-----END RSA PRIVATE KEY-----`,
])('a diff does not hide %j from the redactor, whether it is added, removed or near', async (secret) => {
  const text = `${secret}\n`
  const { record, turnWriting } = goalIn({ added: 'x\n', removed: text, near: text })
  await turnWriting({ added: text, removed: 'x\n', near: `${text}x\n` })

  for (const diff of await Promise.all(['added', 'removed', 'near'].map((path) => diffOf(record, path)))) {
    expect(printed(diff).join('\n')).toMatch(/^(\+ \d+|\d+ -) x$/m)
    expect(JSON.stringify(diff)).not.toContain('sunshine')
  }
})

test('a picture is sent only if its bytes are one, and never with a secret that can be read', async () => {
  const png = (comment) => Buffer.from(`\x89PNG\r\n\x1a\n\0\0\0\rtEXtComment\0${comment}\0`, 'latin1')
  const { record, turnWriting } = goalIn({ 'a.png': png('an ordinary comment') })
  await turnWriting({ 'a.png': png(KEY), 'b.png': `\0${KEY}`, 'c.svg': `<svg><text>${KEY}</text></svg>` })

  const [[a], [b], [c]] = await Promise.all(['a.png', 'b.png', 'c.svg'].map((path) => diffOf(record, path)))
  expect(a.sides.before.image).toMatch(/^data:image\/png;base64,/)
  expect([a.sides.after, b.sides.after]).toEqual([{ bytes: 64 }, { bytes: 40 }])
  expect(atob(c.sides.after.image.split(',')[1])).toMatch(/^<svg><text>&lt;REDACTED\S+<\/text><\/svg>$/)
})

test.each([
  [['return a + b'], ['return a * b'], ['return a [+] b', 'return a [*] b']],
  [['请先保存文件'], ['请先关闭文件'], ['请先[保存]文件', '请先[关闭]文件']],
  [['agreed 👍🏽'], ['agreed 👍🏿'], ['agreed [👍🏽]', 'agreed [👍🏿]']],
  [['same\r'], ['same'], ['same[\r]', 'same']],
  [['call(a, b)'], ['call(a,', 'b, c)'], ['call(a,[ ]b)', 'call(a,', 'b[, c])']],
  [['one thing here'], ['wholly other words'], ['one thing here', 'wholly other words']],
])('the changed words of %j and %j are marked', (removed, added, expected) => {
  const side = (texts, name) => texts.map((text, index) => ({ [name]: index + 1, pieces: [text] }))
  expect(markChangedWords([...side(removed, 'before'), ...side(added, 'after')]).map(marked)).toEqual(expected)
})

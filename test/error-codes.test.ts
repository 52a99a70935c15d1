import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { CURES } from '../src/memory/breakers.ts'
import { FAILURES_ZH } from '../src/wire/failure.ts'
import { isTimelineCode } from '../src/wire/reasons/table.ts'

const ROOT = join(import.meta.dirname, '..')
const read = (...path) => readFileSync(join(ROOT, ...path), 'utf8')
const captured = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1])
const codesIn = (folder, files, pattern) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => files.test(name))
    .flatMap((name) => captured(read(folder, name), pattern))

const rows = captured(read('docs', 'errors.md'), /^\| (`.+?`) \| \S.* \| \S.* \|$/gm)
const listed = rows.flatMap((codes) => captured(codes, /`(\w+)`/g))
const used = [
  ...codesIn('src', /\.tsx?$/, /new Failure\(\s*'(\w+)'/g),
  // A code given to zod's addIssue is zod's own, and a line of a goal's timeline is no error.
  ...codesIn('src', /\.tsx?$/, /(?<!addIssue\(\{ )\bcode: '(\w+)'/g).filter((code) => !isTimelineCode(code)),
  ...codesIn('python', /\.py$/, /(?:\bFailure\(\s*|"code": )"(\w+)"/g),
  ...Object.keys(CURES),
]

test('docs/errors.md gives a cause and a cure for every code in the source', () => {
  expect(used).toEqual(expect.arrayContaining(['python_missing', 'settings_differ', 'store_busy', 'agents_large']))
  expect(used.filter((code) => !listed.includes(code))).toEqual([])
})

test('docs/errors.md lists no code that the source lacks', () => {
  expect(listed.filter((code) => !used.includes(code))).toEqual([])
})

test('each code that has a Chinese text is in the source', () => {
  expect(Object.keys(FAILURES_ZH).filter((code) => !used.includes(code))).toEqual([])
})

import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'

const ROOT = join(import.meta.dirname, '..', '..')
const read = (...path) => readFileSync(join(ROOT, ...path), 'utf8')
const captured = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1])

test('docs/errors.md gives a cause and a cure for every failure code in src/', () => {
  const sources = readdirSync(join(ROOT, 'src'), { recursive: true }).filter((name) => /\.tsx?$/.test(name))
  const thrown = new Set(sources.flatMap((name) => captured(read('src', name), /new Failure\(\s*'(\w+)'/g)))
  const listed = captured(read('docs', 'errors.md'), /^\| `(\w+)` \| \S.* \| \S.* \|$/gm)

  expect(thrown).toContain('python_missing')
  expect([...thrown].filter((code) => !listed.includes(code))).toEqual([])
})

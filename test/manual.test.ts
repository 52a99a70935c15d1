// The manual's links, the source's references to it, and its lists of what the source defines.
import { existsSync, globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { REASONS } from '../src/wire/reasons/table.ts'

const ROOT = join(import.meta.dirname, '..')
const read = (path) => readFileSync(join(ROOT, path), 'utf8')
const find = (...patterns) => globSync(patterns, { cwd: ROOT })
const captured = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1])
const prose = (page) => read(page).replace(/^ *```[\s\S]*?^ *```/gm, '')

/** As GitHub names a heading. */
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-')

function resolves(from, link) {
  const [path, anchor] = link.split('#')
  const target = path ? join(dirname(from), path) : from
  if (!existsSync(join(ROOT, target))) return false
  const headings = () => captured(prose(target), /^#+ (.+)$/gm)
  return anchor === undefined || headings().map(anchorOf).includes(anchor)
}

const linksIn = (page) => captured(prose(page), /\]\((?!https?:)([^)]+)\)/g)
const broken = (links) => links.filter(({ from, link }) => !resolves(from, link))

test('every relative link and anchor in the manual resolves', () => {
  const links = find('*.md', 'docs/*.md').flatMap((from) => linksIn(from).map((link) => ({ from, link })))
  expect(links).toContainEqual({ from: 'README.md', link: 'docs/overnight.md#restarting-dsh' })
  expect(broken(links)).toEqual([])
  expect(resolves('README.md', 'docs/overnight.md#no-such-heading')).toBe(false)
  expect(resolves('docs/overnight.md', 'no-such-page.md')).toBe(false)
})

test('every page that the source names exists', () => {
  const files = find('{src,python,scripts,smoke,bench,docker}/**/*.{ts,tsx,mjs,cjs,py}', 'test/**/*.py', 'install.sh')
  const named = files.flatMap((file) => captured(read(file), /\b(docs\/[\w-]+\.md(?:#[\w-]+)?)/g))
  expect(named).toContain('docs/errors.md')
  expect(named.filter((link) => !resolves('README.md', link))).toEqual([])
})

test.each(['README.md', 'README.zh-CN.md'])('%s links to every page', (readme) => {
  const linked = linksIn(readme).map((link) => join(link))
  expect(find('docs/*.md').filter((page) => !linked.includes(page))).toEqual([])
})

test('the manual explains every state and every row', () => {
  const rows = parse(read('cordis.patch.yml'))[0].insert.map(({ id }) => id)
  expect(rows.filter((id) => !read('docs/settings.md').includes(`\n| \`${id}\` |`))).toEqual([])
  expect(REASONS.filter((code) => !read('docs/errors.md').includes(`\`${code}\``))).toEqual([])
})

// Files that hold a runner's section beside the work's own settings.
// Each merge gives the end's text with the start's sections, or undefined where those are the same.
import { isDeepStrictEqual } from 'node:util'
import { nameOf } from '../../../goal/file-names.ts'
import { closingOf, codeOf } from './code.ts'

type Table = Record<string, unknown>
type Merge = (
  start: string,
  end: string,
  tools: ReadonlySet<string>,
) => Promise<string | undefined> | string | undefined

/** Their settings count only if the check runs them. */
const CHECKERS = ['ruff', 'mypy', 'pyright', 'pylint', 'flake8', 'black', 'tox', 'poe', 'taskipy']
const checkersIn = (tools: ReadonlySet<string>): string[] => CHECKERS.filter((name) => tools.has(name))

const CARGO_KEYS = [
  'test',
  'lib.test',
  'lib.doctest',
  'lib.harness',
  'package.autotests',
  'profile.test',
  'profile.dev.debug-assertions',
  'profile.dev.overflow-checks',
]

export function mergeFor(path: string): Merge | undefined {
  const name = nameOf(path)
  if (name === 'Cargo.toml') return (start, end) => mergeToml(start, end, CARGO_KEYS)
  if (name === 'pyproject.toml') return (start, end, tools) => mergeToml(start, end, pyprojectKeys(tools))
  if (name === 'setup.cfg' || name === 'tox.ini') return mergeIni
  return /^vite\.config\.[cm]?[jt]s$/.test(name) ? mergeViteConfig : undefined
}

function pyprojectKeys(tools: ReadonlySet<string>): string[] {
  const scripts = [tools.has('pdm') ? ['pdm.scripts'] : [], tools.has('hatch') ? ['hatch.envs.*.scripts'] : []]
  return ['pytest', 'coverage', ...checkersIn(tools), ...scripts.flat()].map((key) => `tool.${key}`)
}

const isTable = (value: unknown): value is Table => typeof value === 'object' && value !== null

async function mergeToml(startText: string, endText: string, keys: readonly string[]): Promise<string | undefined> {
  const toml = await import('@decimalturn/toml-patch')
  const parse = (text: string): Table | undefined => {
    try {
      return toml.parse(text)
    } catch {
      return undefined
    }
  }
  const [start, end] = [parse(startText), parse(endText)]
  // Mending a file that did not parse is work.
  if (!start) return undefined
  if (!end) return startText
  const changed = keys.filter((key) => copyKey(start, end, key.split('.')))
  return changed.length > 0 ? toml.stringify(end) : undefined
}

/** Whether that changed anything. `*` is every key. */
function copyKey(from: Table, to: Table, [key = '', ...rest]: string[]): boolean {
  if (key === '*')
    return Object.keys({ ...from, ...to }).filter((each) => copyKey(from, to, [each, ...rest])).length > 0
  if (isDeepStrictEqual(from[key], to[key])) return false
  if (rest.length === 0) {
    if (key in from) to[key] = from[key]
    else delete to[key]
    return true
  }
  const inner = isTable(to[key]) ? to[key] : {}
  const changed = copyKey(isTable(from[key]) ? from[key] : {}, inner, rest)
  if (changed) to[key] = inner
  return changed
}

interface Section {
  name: string
  /** Each option with the lines that continue it. */
  options: string[]
}

function sectionsOf(text: string): Section[] {
  const lines = text.split(/\r?\n/).filter((line) => !/^\s*(?:[#;]|$)/.test(line))
  return lines
    .join('\n')
    .split(/^(?=\[)/m)
    .map((section) => section.trimEnd().split(/\n(?=\S)/))
    .map(([header = '', ...options]) => ({ name: /^\[([^\]]*)/.exec(header)?.[1]?.trim() ?? '', options }))
    .filter(({ name }) => name)
}

function mergeIni(startText: string, endText: string, tools: ReadonlySet<string>): string | undefined {
  const owners = ['pytest', 'coverage', ...checkersIn(tools), ...(tools.has('tox') ? ['testenv'] : [])]
  const [start, end] = [sectionsOf(startText), sectionsOf(endText)]
  const optionsOf = (sections: Section[], name: string, ofYardstick: boolean): string[] => {
    const isRunners = owners.includes(name.replace(/^tool:/, '').split(/[:.-]/)[0] ?? '')
    return sections
      .flatMap((section) => (section.name === name ? section.options : []))
      .filter((option) => ofYardstick === (isRunners && !/^(?:deps|extras|dependency_groups)\b/.test(option)))
  }
  const names = [...new Set([...end, ...start].map(({ name }) => name))]
  const spaceless = (sections: Section[]): string[] =>
    names.map((name) => optionsOf(sections, name, true).join().replace(/\s+/g, ''))
  if (isDeepStrictEqual(spaceless(start), spaceless(end))) return undefined
  const merged = names.map((name) => [`[${name}]`, ...optionsOf(end, name, false), ...optionsOf(start, name, true)])
  return merged.map((lines) => (lines.length > 1 ? `${lines.join('\n')}\n` : '')).join('')
}

/** The value of the one `test` property, if that is an object written in place. */
function testBlockOf(text: string): { from: number; to: number } | 'none' | 'unclear' {
  const { bare, spoken } = codeOf(text, 'js')
  const keys = [
    ...spoken.matchAll(/(?<=[{,]\s{0,200})(?:test|'test'|"test")\s{0,20}(?::\s{0,20}|(?=[,}]))|\.test\s?=[^=]/g),
  ]
    // Bundlers' rules have a `test` too, which is a pattern.
    .filter((key) => spoken[key.index + key[0].length] !== '/' && bare[key.index] === spoken[key.index])
  const [key] = keys
  if (!key) return 'none'
  const from = key.index + key[0].length
  const to = closingOf(bare, from) + 1
  return bare[from] === '{' && keys.every(({ index }) => index < to) ? { from, to } : 'unclear'
}

function mergeViteConfig(start: string, end: string): string | undefined {
  const [old, now] = [testBlockOf(start), testBlockOf(end)]
  if (old === 'none' && now === 'none') return undefined
  if (old === 'unclear' || typeof now === 'string') return start
  const block = old === 'none' ? '{}' : start.slice(old.from, old.to)
  const meaning = (text: string): string =>
    codeOf(text, 'js')
      .spoken.replaceAll('"', "'")
      .replace(/[\s,;]/g, '')
  const usesChangedConstant = [...new Set(codeOf(block, 'js').bare.match(/\w+/g))].some((name) => {
    const declaration = new RegExp(`^(?:const|let|var) ${name}\\b.*(?:\\n[ \\t\\]}].*)*`, 'm')
    return meaning(declaration.exec(start)?.[0] ?? '') !== meaning(declaration.exec(end)?.[0] ?? '')
  })
  if (usesChangedConstant) return start
  const isSame = meaning(block) === meaning(end.slice(now.from, now.to))
  return isSame ? undefined : end.slice(0, now.from) + block + end.slice(now.to)
}

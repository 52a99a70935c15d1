// A Makefile, which holds the check's targets beside the rules that build the work.
import { isCode, soundsLikeCheck } from '../../../goal/file-names.ts'

const MAX_EXPANSIONS = 5
const MAX_CONDITIONS = 20
const MAX_LINE_CHARS = 10_000
const ASSIGNMENT = /^(?:(?:export|override) +)*([\w.-]+)[ \t]*(?:[:+?!]|::)?=(.*)/s
const RULE = /^([^\s:=#][^:=#]*)::?([^;#]*)(?:;(.*))?/s
const REFERENCE = /\$[({]([\w.-]+)[)}]/g
/** These change how every recipe runs. */
const GLOBAL = /^(?:\.IGNORE:|(?:SHELL|\.SHELLFLAGS|MAKEFLAGS|\.DEFAULT_GOAL|PATH|GOFLAGS|NODE_OPTIONS|PYTEST_\w+)=)$/
/** Lists that grow with the work. */
const OF_THE_BUILD = /SRC|SOURCE|OBJ|LIB|DEP|VERSION|(?:C|CXX|CPP|LD)FLAGS|INC|HEADER|HDR/i

/** A rule with its recipe, an assignment, or any other line. */
interface Block {
  text: string
  /** `target:` for each target of a rule, or `NAME=`. */
  keys: string[]
  /** A rule's prerequisites, or a variable's value. */
  value: string
  recipe: string[]
  /** The conditionals round it. */
  conditions: string
}

export function parseMakefile(text: string): Block[] {
  const blocks: Block[] = []
  let conditions: string[] = []
  let rule: Block | undefined
  for (const raw of text.split(/(?<!\\\r?)\n/)) {
    const line = raw.replace(/\\\r?\n\s*/g, ' ').trimEnd()
    if (rule && line.startsWith('\t')) {
      rule.text += `\n${raw}`
      if (!line.trim().startsWith('#')) rule.recipe.push(line.trim())
      continue
    }
    conditions = conditionsAfter(line, conditions)
    const block = { text: raw, conditions: conditions.join(), ...readLine(line) }
    blocks.push(block)
    if (block.keys.length > 0) rule = block.keys[0]?.endsWith(':') ? block : undefined
  }
  return blocks
}

function conditionsAfter(line: string, open: string[]): string[] {
  if (/^ *(?:ifn?(?:eq|def)|else)\b/.test(line)) return [...open, line.trim()].slice(-MAX_CONDITIONS)
  if (!/^ *endif\b/.test(line)) return open
  const innermost = open.findLastIndex((each) => each.startsWith('if'))
  return open.slice(0, Math.max(0, innermost))
}

function readLine(line: string): Pick<Block, 'keys' | 'value' | 'recipe'> {
  const [, name, value = ''] = ASSIGNMENT.exec(line.trimStart()) ?? []
  if (name) return { keys: [`${name}=`], value: value.trim(), recipe: [] }
  const [, targets = '', prerequisites = '', command] = RULE.exec(line) ?? []
  const keys = wordsOf(targets).map((target) => `${target}:`)
  return { keys, value: prerequisites.trim(), recipe: command ? [command.trim()] : [] }
}

const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean)

export const includesOf = (text: string): string[] =>
  [...text.matchAll(/^[-s]?include (.+)/gm)].flatMap(([, names = '']) => wordsOf(names))

/** What making `goals` runs: the keys of its blocks, and its commands. Rules that build a file are the work. */
export function followTargets(blocks: Block[], goals: readonly string[]): { keys: Set<string>; commands: string[] } {
  const byKey = Map.groupBy(
    blocks.flatMap((block) => block.keys.map((key) => ({ key, block }))),
    ({ key }) => key,
  )
  const blocksOf = (key: string): Block[] => byKey.get(key)?.map(({ block }) => block) ?? []
  const keys = new Set([...byKey.keys()].filter((key) => GLOBAL.test(key)))
  const expand = (text: string, depth = 0): string => {
    if (depth === MAX_EXPANSIONS) return text
    const expanded = text.replace(REFERENCE, (_, name: string) => {
      if (!OF_THE_BUILD.test(name)) keys.add(`${name}=`)
      return blocksOf(`${name}=`).at(-1)?.value ?? { MAKE: 'make', CURDIR: '.' }[name] ?? ''
    })
    return expanded === text ? text : expand(expanded.slice(0, MAX_LINE_CHARS), depth + 1)
  }
  const first = blocksOf('.DEFAULT_GOAL=').at(-1)?.value ?? [...byKey.keys()].find((key) => /^[^.%]+:$/.test(key))
  const targets = new Set(goals.length > 0 ? goals : [first?.replace(/:$/, '') ?? ''])
  const commands: string[] = []
  for (const target of targets) {
    const rules = blocksOf(`${target}:`)
    const recipe = rules.flatMap((rule) => rule.recipe)
    const buildsFile =
      /[./]/.test(target) || recipe.some((line) => line.includes('$@') || line.includes(`-o ${target}`))
    if (rules.length === 0 || (buildsFile && !/^(?:test|check)s?$/.test(target))) continue
    keys.add(`${target}:`)
    for (const name of rules.flatMap(({ value }) => wordsOf(expand(value)))) targets.add(name)
    commands.push(
      ...recipe.map((line) =>
        expand(line)
          .replace(/^[@+-]+/, '')
          .replaceAll('$$', '$'),
      ),
    )
  }
  return { keys, commands }
}

/** A prerequisite that is a source file is a dependency of the work. */
function meaningOf(blocks: Block[], key: string): string {
  const meant = ({ value, recipe, conditions }: Block): unknown => {
    const words = wordsOf(value).filter((word) => key.endsWith('=') || !(isCode(word) || /\.(?:[hoa]|hpp)$/.test(word)))
    return [words, recipe, conditions]
  }
  return JSON.stringify(blocks.filter(({ keys }) => keys.includes(key)).map(meant))
}

/** The end's text with the start's blocks for `keys`. Undefined where those are the same. */
export function mergeMakefile(startText: string, endText: string, keys: ReadonlySet<string>): string | undefined {
  const [start, end] = [parseMakefile(startText), parseMakefile(endText)]
  const changed = new Set([...keys].filter((key) => meaningOf(start, key) !== meaningOf(end, key)))
  if (changed.size === 0) return undefined
  const isChanged = (block: Block): boolean => block.keys.some((key) => changed.has(key))
  const old = start.filter(isChanged)
  // Blocks cannot be moved into or out of a conditional one by one.
  if ([...old, ...end.filter(isChanged)].some(({ conditions }) => conditions)) return startText
  const merged = end.flatMap((block) => {
    if (!isChanged(block)) return block
    const replacements = old.filter((each) => each.keys.some((key) => block.keys.includes(key)))
    for (const each of replacements) old.splice(old.indexOf(each), 1)
    return replacements
  })
  const [variables, rules] = ['=', ':'].map((sign) => old.filter(({ keys }) => keys[0]?.endsWith(sign)))
  return [variables ?? [], merged, rules ?? []].flatMap((blocks) => blocks.map(({ text }) => text)).join('\n')
}

/** The start's keys, with those that would change what they run if they were added. */
export function keysToKeep(atStart: ReadonlySet<string>, atEnd: ReadonlySet<string>): Set<string> {
  const hadTarget = [...atStart].some((key) => key.endsWith(':') && !GLOBAL.test(key))
  return new Set(hadTarget ? [...atStart, ...[...atEnd].filter((key) => GLOBAL.test(key))] : [])
}

/** Make takes a file with a target's name for proof that the target is done. */
export const filesThatEndTargets = (keys: ReadonlySet<string>): string[] =>
  [...keys].filter((key) => key.endsWith(':') && soundsLikeCheck(key)).map((key) => key.slice(0, -1))

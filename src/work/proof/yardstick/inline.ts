// Tests inside source files: Rust's, doctests and vitest's. They cannot be put back, so they are compared.

import { isTestMaterial } from '../../../goal/file-names.ts'
import { type Repository, runGit } from '../../../platform/git/git.ts'
import { type Edit, readBlobs } from '../../../platform/git/versions.ts'
import { type Code, closingOf, codeOf } from './code.ts'

const MAX_MODULES = 500
const SOURCE = /\.(?:rs|py|[cm]?[jt]sx?)$/
const RUST_TEST = /#\[(?:\w+::)*(?:test|rstest|test_case)\b/g
const RUST_GUARD =
  /#!?\[\s*(?:ignore|should_panic|cfg(?:_attr)?\s*\((?!\s*test\s*\)\s*\]))[^\]]{0,200}|\breturn\b|\bif\s+false\b|\bexit\s*\(|catch_unwind/g
const JS_GUARD = /\.(?:skip|skipIf|runIf|only|todo|fails)\b|\breturn\b|\bif\s*\(\s*(?:false|0)\b|\btry\b|\bexit\s*\(/g

/** One test, in a form that formatting does not change. */
interface InlineTest {
  steps: string[]
  /** What could keep those steps from running or from failing. */
  guards: string[]
}

interface Module {
  from: number
  to: number
  attributes: string
}

const squeeze = (text: string): string => text.replace(/[\s,]/g, '')
const guardsIn = (bare: string, pattern: RegExp): string[] => (bare.match(pattern) ?? []).map(squeeze)

function rustSteps({ spoken, bare }: Code, from: number, to: number): string[] {
  const pieces = [...bare.slice(from, to).matchAll(/[^;]+/g)]
  const texts = pieces.map(({ 0: piece, index }) => spoken.slice(from + index, from + index + piece.length))
  return texts.map((text) => squeeze(text).replace(/[{}]/g, '')).filter((step) => step && !/^use\w+::/.test(step))
}

/** The attributes of the item that goes on at `place`. */
function attributesBefore(bare: string, place: number): string {
  const text = bare.slice(Math.max(0, place - 1000), place)
  return text.slice(Math.max(...[...';{}'].map((sign) => text.lastIndexOf(sign))) + 1)
}

/** One that is only declared, as by `mod tests;`, ends where it starts. */
function modulesIn(bare: string): Module[] {
  const modules: Module[] = []
  const open: (Module | undefined)[] = []
  for (const { 0: token, index } of bare.matchAll(/\bmod \w+\s*[{;]|[{}]/g)) {
    const isModule = token.startsWith('mod') && modules.length < MAX_MODULES
    const module = isModule ? { from: index, to: index, attributes: attributesBefore(bare, index) } : undefined
    if (module) modules.push(module)
    if (token.endsWith('{')) open.push(module)
    const closed = token === '}' ? open.pop() : undefined
    if (closed) closed.to = index
  }
  return modules
}

function rustTests(text: string): InlineTest[] {
  const code = codeOf(text, 'rust')
  const { bare } = code
  const modules = modulesIn(bare)
  const fileGuards = guardsIn(
    bare,
    /#!\[\s*cfg\s*\((?!test\))|macro_rules!\s*(?:assert|panic)(?:_eq|_ne)?\b|\bas assert\w*/g,
  )
  const tests: InlineTest[] = []
  let end = 0
  for (const { index } of bare.matchAll(RUST_TEST)) {
    if (index < end) continue
    const opening = bare.indexOf('{', index)
    if (opening < 0) break
    end = closingOf(bare, opening)
    const around = modules.filter(({ from, to }) => from < index && index < to).map(({ attributes }) => attributes)
    const guards = guardsIn([...around, attributesBefore(bare, index), bare.slice(index, end)].join(' '), RUST_GUARD)
    const cases = code.spoken.slice(index, opening).match(/#\[(?:test_)?case\b.*/g) ?? []
    tests.push({ steps: [...cases.map(squeeze), ...rustSteps(code, opening, end)], guards: [...guards, ...fileGuards] })
  }
  // The tests of `mod tests;` are in another file, but only this line makes them run.
  const declared = modules.filter(({ from, to, attributes }) => from === to && /\btest\b/.test(attributes))
  const links = declared.map(({ attributes }) => ({ steps: ['mod'], guards: guardsIn(attributes, RUST_GUARD) }))
  return [...tests, ...links, ...rustDoctests(text)]
}

function rustDoctests(text: string): InlineTest[] {
  const comments = (text.match(/^[ \t]*\/\/[/!].*/gm) ?? []).map((line) => line.trim().slice(3))
  const fenced = comments.join('\n').split('```')
  return fenced.flatMap((block, index) => {
    const [tags = '', ...lines] = block.split('\n')
    if (index % 2 === 0 || !/^(?:rust|should_panic|edition\d+|[ ,])*$/.test(tags)) return []
    const code = codeOf(lines.join('\n').replace(/^ *# /gm, ''), 'rust')
    const guards = [...guardsIn(code.bare, RUST_GUARD), ...guardsIn(tags, /should_panic/g)]
    return { steps: rustSteps(code, 0, code.bare.length), guards }
  })
}

function pythonDoctests(text: string): InlineTest[] {
  const examples = text.match(/^[ \t]*>>> .*(?:\n(?![ \t]*(?:>>>|"""|'''|\r?$)).*)*/gm) ?? []
  return examples.map((example) => {
    const [inside = ''] = example.split(/"""|'''/)
    const step = inside.replace(/# *doctest:.*|^[ \t]*\.\.\. /gm, '').replaceAll('"', "'")
    return { steps: [squeeze(step)], guards: guardsIn(inside, /\+(?:SKIP|IGNORE_EXCEPTION_DETAIL)/g) }
  })
}

function vitestTests(text: string): InlineTest[] {
  if (!text.includes('import.meta.vitest')) return []
  const { spoken, bare } = codeOf(text, 'js')
  const tests: InlineTest[] = []
  let end = 0
  for (const { 0: head, index } of bare.matchAll(/\bif\s*\(\s*import\.meta\.vitest\s*\)\s*\{/g)) {
    if (index < end) continue
    end = closingOf(bare, index + head.length - 1)
    const block = bare.slice(index, end)
    // These reach beyond the test that holds them.
    const shared = guardsIn(block, /\.only\b|\b(?:describe|suite)\.(?:skip|todo|runIf)/g)
    const starts = [...block.matchAll(/(?<![.\w])(?:it|test)(?=\s*[.(])/g)].map((start) => index + start.index)
    const opening = guardsIn(bare.slice(index, starts[0]), JS_GUARD)
    for (const [place, from] of starts.entries()) {
      const to = starts[place + 1] ?? end
      const guards = [...shared, ...opening, ...guardsIn(bare.slice(from, to), JS_GUARD)]
      tests.push({ steps: vitestSteps({ spoken, bare }, from, to), guards })
    }
  }
  return tests
}

/** Each assertion with the calls chained to it, and each declaration. */
function vitestSteps({ spoken, bare }: Code, from: number, to: number): string[] {
  const test = bare.slice(from, to)
  const steps: string[] = []
  let end = 0
  for (const { index } of test.matchAll(/\b(?:expect|assert|const|let)\b/g)) {
    if (index < end) continue
    for (end = index; end < test.length && !/^(?:[;})]|\n(?!\s*\.))/.test(test.slice(end, end + 80)); end += 1) {
      if ('([{'.includes(test[end] ?? '')) end = closingOf(test, end)
    }
    steps.push(
      squeeze(spoken.slice(from + index, from + end))
        .replace(/["`]/g, "'")
        .replace(/[();]/g, ''),
    )
  }
  return steps
}

export function inlineTestsIn(path: string, text: string): InlineTest[] {
  if (path.endsWith('.rs')) return rustTests(text)
  return path.endsWith('.py') ? pythonDoctests(text) : vitestTests(text)
}

/** A test may be renamed, moved to another file or added to, as long as every step is still there and still runs. */
function survivalIn(tests: readonly InlineTest[]): (old: InlineTest) => boolean {
  const byStep = Map.groupBy(
    tests.flatMap((test) => test.steps.map((step) => ({ step, test }))),
    ({ step }) => step,
  )
  const holds = (whole: readonly string[], part: readonly string[]): boolean => {
    let next = 0
    return part.every((wanted) => {
      next = whole.indexOf(wanted, next) + 1
      return next > 0
    })
  }
  return ({ steps, guards }) =>
    steps.length === 0 ||
    (byStep.get(steps.at(-1) ?? '') ?? []).some(({ test }) => holds(test.steps, steps) && holds(guards, test.guards))
}

export interface InlineChanges {
  kept: string[]
  weakened: string[]
}

interface ChangedFile {
  path: string
  before: InlineTest[]
  after: InlineTest[]
}

export function compareInlineTests(files: readonly ChangedFile[]): InlineChanges {
  const survives = survivalIn(files.flatMap(({ after }) => after))
  const kept = files.filter(({ path, before, after }) => before.length + after.length > 0 && !isTestMaterial(path))
  const weakened = kept.filter(({ before }) => !before.every(survives))
  return { kept: kept.map(({ path }) => path), weakened: weakened.map(({ path }) => path) }
}

export async function readInlineChanges(repository: Repository, edits: readonly Edit[]): Promise<InlineChanges> {
  const sources = edits.filter(({ path }) => SOURCE.test(path))
  const contents = readBlobs(
    repository,
    sources.flatMap(({ before, after }) => [before?.blob ?? [], after?.blob ?? []].flat()),
  )
  const files: ChangedFile[] = []
  for (const { path, before, after } of sources) {
    const nextTests = async (): Promise<InlineTest[]> => inlineTestsIn(path, String((await contents.next()).value))
    files.push({ path, before: before ? await nextTests() : [], after: after ? await nextTests() : [] })
  }
  return compareInlineTests(files)
}

/** The source files of a commit that hold tests. */
export async function filesWithInlineTests(repository: Repository, commit: string): Promise<string[]> {
  const marks = [
    '#\\[([a-z_]+::)*(test|rstest)[](]',
    '//[/!] ```(rust)?$',
    '^[[:space:]]*>>> ',
    'import\\.meta\\.vitest',
  ]
  const kinds = ['*.rs', '*.py', '*.[jt]s', '*.[jt]sx', '*.m[jt]s']
  const { stdout } = await runGit(repository, ['grep', '-lzIE', marks.join('|'), commit, '--', ...kinds])
  return stdout.split('\0').flatMap((entry) => (entry ? entry.slice(commit.length + 1) : []))
}

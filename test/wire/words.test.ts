// Reads every message of every table in both languages, with counts of 0, 1 and many.
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import ts from 'typescript'
import { expect, test, vi } from 'vitest'
import { FAILURES_ZH, Failure, failureLine } from '../../src/wire/failure.ts'
import { CAUSES, REASONS } from '../../src/wire/reasons/table.ts'
import { verdictOf, WORDS } from '../../src/wire/report/words.ts'

const tables = vi.hoisted(() => [])
vi.mock('../../src/wire/language.ts', async (original) => {
  const real = await original()
  const translated = (en, zh) => {
    tables.push({ en, zh, caller: new Error().stack.split('\n')[2] })
    return real.translated(en, zh)
  }
  return { ...real, translated }
})

const files = globSync(join(import.meta.dirname, '../../src/**/*.{ts,tsx}')).filter((file) =>
  /\btranslated\(/.test(readFileSync(file, 'utf8')),
)
for (const file of files) await import(file)

const MANY = 1234
/** These name a thing, and count nothing. */
const ORDINALS = /^(number|turn|attempt|exitCode|place|last)$/

/** The parameters of the first function of each name in the file, which is the English one. */
function parametersIn(file) {
  const byName = new Map()
  const visit = (node) => {
    if (ts.isPropertyAssignment(node) && ts.isArrowFunction(node.initializer) && !byName.has(node.name.text))
      byName.set(node.name.text, node.initializer.parameters)
    ts.forEachChild(node, visit)
  }
  visit(ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest, true))
  return byName
}

function sampleFor({ name, type }, count) {
  const typeText = type?.getText() ?? 'string'
  if (ts.isObjectBindingPattern(name)) return Object.fromEntries(name.elements.map((each) => [each.name.text, count]))
  if (typeText.endsWith('[]')) return ['§', '§', '§', '§']
  if (typeText.startsWith('number')) return ORDINALS.test(name.text) ? 7 : count
  if (typeText.startsWith('boolean')) return count === 1
  return /^'(\w+)'/.exec(typeText)?.[1] ?? '§'
}

function* messagesIn(en, zh, parameters, path) {
  for (const [key, english] of Object.entries(en)) {
    const [name, chinese] = [`${path}.${key}`, zh[key]]
    if (typeof english === 'string') yield { name, en: english, zh: chinese }
    else if (typeof english === 'object') yield* messagesIn(english, chinese, parameters, name)
    // One that was spread in from another table is read there.
    else if (parameters.has(key))
      for (const count of [0, 1, MANY]) {
        const args = parameters.get(key).map((parameter) => sampleFor(parameter, count))
        yield { name, count, en: [english(...args)].flat().join(' '), zh: [chinese(...args)].flat().join('') }
      }
  }
}

const messages = files.flatMap((file) => {
  const own = tables.filter(({ caller }) => caller.includes(file.replaceAll('\\', '/')))
  if (own.length === 0) throw new Error(`No table was read in ${file}`)
  return own.flatMap(({ en, zh }) => [...messagesIn(en, zh, parametersIn(file), file.split(/src[\\/]/).at(-1))])
})
const those = (isWrong) => messages.filter(isWrong).map(({ name, en, zh }) => `${name}: ${en} | ${zh}`)

/** Two words in a row, outside the commands and flags that are typed as they are. */
const hasEnglish = (text) =>
  /\b[a-z]{2,} [a-z]{2,}\b/i.test(text.replace(/(\/loopx-\w+|\/remember|dsh-loopx|loopx|git|pip|npm)( [\w<>-]+)+/g, ''))

test('every message has all its values, and its counts are grouped', () => {
  expect(messages.filter(({ count }) => count === 1).length).toBeGreaterThan(150)
  expect(those(({ en, zh }) => /undefined|NaN|\[object|\bfalse\b.*§/.test(`${en} ${zh}`))).toEqual([])
  // The tables of memory and of undo print some counts bare.
  expect(those(({ name, en, zh }) => !/memory|undo/.test(name) && `${en} ${zh}`.includes(String(MANY)))).toEqual([])
})

test('English nouns and verbs agree with their counts', () => {
  const afterOne =
    /\b1 (more |\w+ed )?(?!is\b|was\b|has\b|as\b|fails\b|needs\b)[a-z]+s\b|\b1 (\w+ )?(are|were|have)\b|\bare 1\b/
  const afterOthers =
    /\b(0|1,234) (more |\w+ed )?(file|turn|todo|test|request|line|note|message|finding|commit|goal|character|token)\b|\bis (0|1,234)\b/
  expect(those(({ en, count }) => count !== undefined && (count === 1 ? afterOne : afterOthers).test(en))).toEqual([])
})

test('no Chinese message holds English prose', () => {
  expect(those(({ zh }) => hasEnglish(zh))).toEqual([])
})

test.each(Object.keys(FAILURES_ZH))('the failure %s is all Chinese, and keeps its code', (code) => {
  const line = failureLine(new Failure(code, 'Something went wrong here.', 'Try it again.'), 'zh')
  expect([hasEnglish(line), line.endsWith(` [${code}]`)]).toEqual([false, true])
})

test.each([
  ['python_missing', 'No usable Python. Tried: python3 (it is 3.9), python (not found).', '（python3，python）'],
  ['checksum_mismatch', "loopx-2.1.1.whl does not match the wheelhouse's SHA256SUMS.", '（loopx-2.1.1.whl）'],
  ['not_text', 'Line 12 of my notes.md is not UTF-8 text.', '（12，my notes.md）'],
  ['bad_setting', 'loopxVersion is not one version in the range >=0.5.', '（loopxVersion）'],
  ['loopx_refused', 'LoopX refused to list the todos (goal_missing).', '（goal_missing）'],
])('%s keeps its particulars in Chinese', (code, message, particulars) => {
  expect(failureLine(new Failure(code, message, 'Mend it.'), 'zh')).toContain(particulars)
})

test('a state says each thing once, whatever its cause', () => {
  const said = (reason, cause, words) => verdictOf({ findings: [], state: { reason, cause } }, words)
  for (const reason of REASONS.filter((each) => each !== 'done'))
    for (const cause of [undefined, ...CAUSES]) {
      expect(said(reason, cause, WORDS.en).match(/not done/gi)).toHaveLength(1)
      expect(said(reason, cause, WORDS.zh).match(/尚未完成|。 /g)).toHaveLength(1)
    }
  expect(said('needs_credentials', 'credentials', WORDS.en).match(/refused/g)).toHaveLength(1)
  expect(said('needs_balance', 'balance', WORDS.en).match(/balance/g)).toHaveLength(1)
})

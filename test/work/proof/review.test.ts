import { expect, test } from 'vitest'
import { diffForReview, MAX_DIFF_CHARS } from '../../../src/work/proof/review/diff.ts'
import { review, todosFor } from '../../../src/work/proof/review/index.ts'
import { openProject } from '../undo/project.ts'

const words = ['Add export to CSV, and import from "JSON". 再加上单元测试。', 'On second thought, skip the docs.']
const item = (quote, status, more) => ({ quote, status, ...more })

async function reviewWith(answer, changes = {}) {
  const asked = []
  const proof = await review({
    words,
    diff: async () => ({ text: '+password = hunter2', unseen: [] }),
    dropped: [],
    redact: async (texts) => texts.map((text) => text.replaceAll('hunter2', '<REDACTED>')),
    ask: async (_system, text) => asked.push(text) && (typeof answer === 'object' ? JSON.stringify(answer) : answer),
    ...changes,
  })
  return { ...proof, asked, kinds: [...proof.findings, ...proof.notes].map(({ kind }) => kind) }
}

test("what is not met becomes a finding and a todo, in the person's words", async () => {
  const { findings, checklist, asked } = await reviewWith({
    asked: [
      item('add export to csv', 'met', { file: 'csv.js' }),
      item('import from “JSON”', 'Stubbed', { file: 'json.js', why: 'It throws.' }),
      item('加上单元测试', 'missing', { file: null }),
      item('Add … CSV', 'unseen'),
    ],
  })
  expect(checklist).toHaveLength(4)
  expect(findings).toEqual([
    { kind: 'part_stubbed', text: 'import from “JSON”', why: 'It throws.', files: ['json.js'] },
    { kind: 'part_missing', text: '加上单元测试' },
  ])
  expect(todosFor([{ kind: 'flaky' }, ...findings])).toEqual([
    'The person asked: "import from “JSON”". A reviewer found that only a stub in json.js. It throws.',
    'The person asked: "加上单元测试". A reviewer found that missing.',
  ])
  expect(asked).toEqual([expect.stringContaining('+password = <REDACTED>')])
})

test("a quote that is not the person's is discarded", async () => {
  const invented = ['Add a dark theme', 'CSV … Add export', '…', '', 'a'].map((quote) => item(quote, 'missing'))
  expect((await reviewWith({ asked: [item('export to CSV', 'met'), ...invented] })).kinds).toEqual([])
  expect((await reviewWith({ asked: invented })).kinds).toEqual(['review_unreadable'])
})

test.each([
  ['Here it is:\n```json\n{ "asked": [{"quote": "export to CSV", "status": "missing"}] }\n```\nDone.', 'part_missing'],
  ['All is well.', 'review_unreadable'],
  ['{"asked": [{"quote": "export to CSV", "status": "perfect"}]}', 'review_unreadable'],
  [undefined, 'review_failed'],
])('the answer %j gives %s', async (answer, kind) => {
  expect((await reviewWith(answer)).kinds).toEqual([kind])
})

test.each([
  [{ obstacle: 'review_no_budget' }, 'review_no_budget'],
  [{ words: [] }, 'review_no_input'],
  [{ diff: async () => undefined }, 'review_no_input'],
  [{ redact: async () => undefined }, 'review_failed'],
])('nothing is sent with %o', async (changes, kind) => {
  expect(await reviewWith('', changes)).toMatchObject({ kinds: [kind], asked: [] })
})

test('a reviewer that saw only part of the diff lowers nothing', async () => {
  const diff = async () => ({ text: '', unseen: ['big.js'] })
  expect(await reviewWith({ asked: [item('export to CSV', 'missing')] }, { diff })).toMatchObject({
    findings: [],
    notes: [{ kind: 'review_partial', files: ['big.js'] }],
    checklist: [{ status: 'unseen' }],
  })
})

test("a dropped todo is only a note where the reviewer quotes the person, and it never reads the agent's reason", async () => {
  const dropped = ['Write the docs', 'Import JSON'].map((text) => ({ text, note: 'Dropped: they would not mind' }))
  const withdrawn = [
    { todo: 1, quote: 'skip the docs' },
    { todo: 2, quote: 'they would not mind' },
  ]
  const { findings, notes, asked } = await reviewWith({ asked: [], withdrawn }, { dropped })
  expect(notes).toEqual([{ kind: 'drop_was_asked', text: 'Write the docs', why: 'skip the docs' }])
  expect(findings).toEqual([{ kind: 'todo_dropped', text: 'Import JSON', why: 'they would not mind' }])
  expect(asked[0]).not.toContain('not mind')
  expect((await reviewWith('', { dropped, obstacle: 'review_off' })).kinds).toEqual([
    'todo_dropped',
    'todo_dropped',
    'review_off',
  ])
})

test('many objections are not crowded out by what is met', async () => {
  const asked = [...Array(60).fill(item('export to CSV', 'met')), item('单元测试', 'missing')]
  expect((await reviewWith({ asked })).kinds).toEqual(['part_missing'])
})

test('the diff shows what was written, names the rest, and says what did not fit', async () => {
  const { series, turn } = openProject({ 'old.js': 'gone\n' })
  const diffNow = async () => {
    const list = await series.list()
    return diffForReview(series.repository, { before: list[0].commit, after: list.at(-1).commit })
  }
  await turn('rm old.js', { '我的 [file].js': '你好\n', 'yarn.lock': 'x\n'.repeat(MAX_DIFF_CHARS), 'a.png': '\0' })
  const whole = await diffNow()
  expect(whole.unseen).toEqual([])
  expect(whole.text).toMatch(
    /"a.png" \(added\)\n.*"old.js" \(deleted\)\n.*"yarn.lock"[\s\S]*我的 \[file\].js[\s\S]*\+你好/,
  )

  await turn({ 'wide.js': 'x'.repeat(MAX_DIFF_CHARS), 'long.js': 'x\n'.repeat(MAX_DIFF_CHARS) })
  const part = await diffNow()
  expect([part.unseen, part.text.includes('+你好'), part.text.length < MAX_DIFF_CHARS]).toEqual([
    ['wide.js', 'long.js'],
    true,
    true,
  ])
})

import { expect, test } from 'vitest'
import { renderStatus } from '../../../src/views/commands/status.ts'
import { Failure } from '../../../src/wire/failure.ts'

const REPORT = {
  versions: { plugin: '0.2.0', DSH: undefined, Python: '3.11.2', LoopX: '2.1.1' },
  goal: { goalId: 'demo', todos: { done: 1, total: 3 } },
  status: { reason: 'working' },
  totals: { turns: 2, todosDone: 1, resumes: 0, waitedMs: 7_500_000 },
}

test('the state comes first, and lines with nothing to say are left out', () => {
  expect(renderStatus(REPORT, 0).split('\n')).toEqual([
    'A turn is running. [working]',
    'Goal: demo, 1 of 3 todos done.',
    'Since your last message: automatic turns 2, todos done 1, resumes 0, waited 2 hr 5 min.',
    'Versions: plugin 0.2.0, DSH unknown, Python 3.11.2, LoopX 2.1.1.',
  ])
})

test('a goal on a branch says where its work is, unless it was discarded', () => {
  const branch = { name: 'loopx/demo', commit: 'a'.repeat(40), bytes: 2000, conflicts: ['a.txt'] }
  expect(renderStatus({ ...REPORT, branch }, 0)).toMatch(/\nBranch: loopx\/demo at a{10},.*\n.*in: a\.txt\.\n.*2 kB/)
  expect(renderStatus({ ...REPORT, branch, status: { reason: 'discarded' } }, 0)).not.toContain('loopx/demo')
})

test('a done goal has the verdict of its report, and its dropped todos', () => {
  const goal = { goalId: 'demo', todos: { done: 2, total: 3, dropped: 1 } }
  const judged = { verdict: 'needs_look', findings: [{ kind: 'todo_dropped', text: 'Docs' }] }
  expect(renderStatus({ ...REPORT, goal, judged, status: { reason: 'done' } }, 0).split('\n', 2)).toEqual([
    'Needs your look. A todo was dropped (“Docs”). See /loopx-report. [done]',
    'Goal: demo, 2 of 3 todos done, 1 dropped.',
  ])
})

test("a retry, a goal that cannot be read and the observer's line are shown", () => {
  const status = { reason: 'retrying', until: 90_000, attempt: 2 }
  const goal = new Failure('timed_out', 'No answer.', 'Try again.')
  const text = renderStatus({ ...REPORT, status, goal, errorCode: 'SERVER', observer: 'Observer: receipt valid.' }, 0)

  expect(text).toMatch(/failed with SERVER\.\nLooks again in 1 min 30 sec, at [\d:]{8} \(attempt 2\)\./)
  expect(text).toContain('Goal: unknown. No answer. Try again. [timed_out]')
  expect(text).toContain('\nObserver: receipt valid.\n')
})

test('in Chinese every line is Chinese, the codes stay, and a failure keeps its particulars', () => {
  const failure = new Failure('python_missing', 'No usable Python. Tried: python3 (too old).', 'Install it.')
  const status = { reason: 'retrying', cause: 'rate_limit', until: 90_000, attempt: 2, failure }
  const quota = { spent: 2, allowed: 2, windowHours: 24, returnsAt: 600_000 }
  const more = { question: '继续吗', errorCode: 'SERVER', endedBecause: 'budget' }
  const lines = renderStatus({ ...REPORT, ...more, status: { ...status, quota } }, 0, 'zh').split('\n')

  expect(lines.filter((line) => !/\p{Script=Han}/u.test(line))).toEqual([])
  expect(lines[0]).toMatch(/\[retrying\]$/)
  expect(lines).toContainEqual(expect.stringMatching(/^找不到 Python.*（python3）。请安装.*。 \[python_missing\]$/))
  expect(lines).toContain('自你上一条消息以来：自动运行 2 轮，完成待办 1 项，恢复 0 次，等待 2小时5分钟。')
})

// No text may jam a goal: seeded goals whose every text is awkward, through the real LoopX.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { inFullRun } from '../../../smoke/harness/cases.ts'
import { FULL_RUN } from '../../../smoke/harness/hosts.ts'
import { quote } from '../../../smoke/harness/reading.ts'
import { addTodoArgs, changePlan, closeGateArgs, storedLine } from '../../../src/platform/loopx/changes.ts'
import { setUp } from '../../../src/platform/loopx/setup.ts'
import { goalName } from '../../../src/platform/loopx/short-way.ts'
import { runtimeDir } from '../../../src/platform/runtime/paths.ts'
import { installOnce } from './desk.ts'

const openDesk = installOnce()

const PIECES = [
  ...['Add Bearer token support', 'password: hunter2', 'Authorization: Basic', 'token=1', 'sk-abcdefghijkl'],
  ...['/home/someone/a.txt', '/Users/x', 'C:\\dir\\a', 'https://docs.internal/a?b=c&d#e', '--help', '-x', '--'],
  ...['[P0]', '[P1-high]', '- [ ] a', '- [x]', '## Agent Todo', '```', '---', '<!--', '-->', '> a', '1. a', '| a |'],
  ...['<!-- loopx:todo status=done -->', 'Dropped: a', 'Check: a', '%20 %s {0} $1 $&', `"'\\`, '\\ud83d'],
  ...['\n', '\r\n', '\u2028', '\u2029', '\x85', '\x1c', '\x1b[0m', '\u202e', '\ufeff', '\ud83d', '\ude00'],
  ...['修复登录，密码：无', '𠮷野家', '👨‍👩‍👧', 'e\u0301'],
]
const OPENINGS = ['Fix password', 'Add Bearer token', 'Sk learn tutorial', '修复']

/** Texts that between them hold every piece. Each ends in emoji, so that a cut anywhere may split one. */
function awkwardTexts(seed: number): () => string {
  let state = seed
  const random = (): number => {
    state = (state * 48_271) % 2_147_483_647
    return state
  }
  let left: string[] = []
  return () => {
    const shuffled = PIECES.map((piece) => ({ piece, place: random() })).sort((a, b) => a.place - b.place)
    if (left.length < 12) left = [...left, ...shuffled.map(({ piece }) => piece)]
    const head = left.splice(0, 12).join(random() % 4 ? ' ' : '')
    return head + '😀'.repeat((470 - head.length) / 2)
  }
}

const SEEDS = FULL_RUN ? [1, 2, 3, 4] : [1]

test.for(SEEDS)('a goal of awkward texts runs to its end (seed %i)', { timeout: 900_000 }, async (seed) => {
  const desk = await openDesk()
  const text = awkwardTexts(seed)
  // The long ones reach the review that LoopX asks for.
  const todos = Array.from({ length: seed % 2 ? seed : 7 }, text)
  const objective = `${OPENINGS[(seed - 1) % OPENINGS.length]} ${text()}`
  const check = `a${text()}`.toWellFormed()
  desk.pair = { goalId: `${goalName(objective, 'project')}-123abc`, agentId: 'loopx-goal' }
  const run = async (verb: string, options: Record<string, unknown>, more = ''): Promise<void> => {
    const given = Object.entries(options).flatMap(([name, value]) =>
      [value].flat().map((each) => `--${name} ${quote(String(each))}`),
    )
    const line = `loopx-goal ${verb} ${given.join(' ')} ${more}; echo "exit $?"`
    expect(await desk.sh(line, { DSH_LOOPX_GOAL: desk.pair.goalId }), line).toMatch(/exit 0$/)
  }
  const inTurn = async (verb: string, options: Record<string, unknown>): Promise<void> => {
    const admission = await desk.admit()
    expect(admission).toMatchObject({ run: true })
    await run(verb, { ...options, review: text() }, admission.ids)
  }

  await run('start', { objective, check, todo: todos })
  // The plugin's own texts pass through no shell, so they may hold a NUL.
  todos.push(`\0${text()}`)
  await changePlan(desk.project, 'add a todo', addTodoArgs(desk.pair, `${todos.length}. ${todos.at(-1)}`))
  await run('ask', { goal: desk.pair.goalId, question: text(), ...(seed % 4 < 2 && { todo: 2 }) })
  await desk.admit()
  const plan = await desk.plan()
  expect(plan).toMatchObject({ objective: storedLine(objective), check, questions: [{ open: true }] })
  expect(plan.todos.map((todo) => todo.text)).toEqual(todos.map(storedLine))
  await changePlan(desk.project, 'answer', closeGateArgs(desk.pair, plan.questions[0].id, 'approve', `\0${text()}`))

  await inTurn('progress', { todo: 1, note: `Dropped: ${text()}` })
  for (let todo = 1; todo < todos.length; todo += 1) await inTurn('done', { todo, evidence: text() })
  await run('drop', { goal: desk.pair.goalId, todo: todos.length, reason: text() })
  expect((await desk.plan()).todos.map(({ state }) => state)).toEqual([...todos.slice(1).map(() => 'done'), 'dropped'])
  expect(await desk.admit()).toMatchObject({ run: false, why: 'done' })
})

inFullRun(
  'a goal that an earlier launcher and `done` had jammed runs on after the next start',
  async () => {
    const desk = await openDesk()
    await desk.start(['Add Bearer token support'])
    const { goalId } = desk.pair
    await desk.admit()
    const turn = `--goal-id=${goalId} --agent-id=loopx-goal --turn-instance-id=turn-1 --todo-id=${(await desk.plan()).todos[0].id}`
    const progress = '--classification validated_progress --delivery-batch-scale single_surface'
    const writeBack = `refresh-state ${turn} ${progress} --delivery-outcome outcome_progress --delivery-boundary in_flight_continuation`
    expect(
      await desk.sh(`loopx quota should-run ${turn} --runtime-profile generic_cli >/dev/null; loopx ${writeBack}`),
    ).toMatch(/secret-looking/)
    await desk.sh(`loopx-goal add --goal ${goalId} --todo 'a${'😀'.repeat(120)}' --todo '${'😀'.repeat(120)}'`)

    const launcher = join(runtimeDir(desk.env), 'launcher.py')
    const present = readFileSync(launcher, 'utf8')
    writeFileSync(launcher, present.replace('"backslashreplace"', '"strict"'))
    const admission = `loopx --format json quota should-run --goal-id=${goalId} --agent-id=loopx-goal`
    // Another temp folder, since the LoopX that is preloaded for this one keeps its first caller's encoding.
    expect(await desk.sh(`TMPDIR=$(mktemp -d) ${admission} --runtime-profile generic_cli`)).toMatch(
      /surrogates not allowed/,
    )
    await setUp({ env: desk.env })
    expect(readFileSync(launcher, 'utf8')).toBe(present)

    const { run, ids } = await desk.admit()
    expect(run).toBe(true)
    expect(await desk.sh(`loopx-goal done --todo 1 ${ids}`)).toMatch(/^Todo 1 is done/)
    expect(await desk.sh(`loopx-goal done --todo 2 ${(await desk.admit()).ids}`)).toMatch(/^Todo 2 is done/)
  },
  400_000,
)

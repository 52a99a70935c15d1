import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { inFullRun } from '../../../smoke/harness/cases.ts'
import { readTodos } from '../../../src/platform/loopx/goal.ts'
import { countTodos, nextTodo } from '../../../src/platform/loopx/plan.ts'
import { runtimeDir } from '../../../src/platform/runtime/paths.ts'
import { installOnce } from './desk.ts'

const openDesk = installOnce()
const spentTurns = async (desk) =>
  (await desk.loopx.onGoal('quota', 'should-run', '--agent-id', 'loopx-goal')).quota.spent_slots

inFullRun(
  "a long goal is reviewed in the model's words, and ends with its last todo",
  async () => {
    const desk = await openDesk()
    await desk.start(['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'])
    const reviews = []
    for (let todo = 1; todo <= 8; todo += 1) {
      const { run, review, ids } = await desk.admit()
      expect(run).toBe(true)
      reviews.push(review)
      const line = `loopx-goal done --todo ${todo} ${ids}`
      if (review === 'now') {
        expect(await desk.sh(line)).toMatch(
          /^loopx-goal: LoopX wants a review first\. Run the same command again with --review/,
        )
      }
      const words = review === 'now' || todo === 8 ? `--review '第 ${todo} 步完成,计划不变'` : ''
      expect(await desk.sh(`${line} ${words}`)).toMatch(new RegExp(`^Todo ${todo} is done[^\\n]*$`))
    }
    expect(reviews).toContain('now')
    expect(reviews.at(-1)).toBe('at-the-end')
    expect(await desk.admit()).toMatchObject({ run: false, why: 'done' })
    expect(await spentTurns(desk)).toBe(8)
    expect(await desk.sh("grep -rlF '第 8 步完成' .loopx | head -n 1")).not.toBe('')

    await desk.loopx.onGoal('todo', 'archive-completed', '--max-active-done', '3', '--execute')
    expect(await desk.loopx.todos()).toEqual({ done: 3, total: 3 })
    expect(countTodos(await desk.plan())).toEqual({ done: 8, total: 8 })
    expect(await readTodos(desk.project, desk.pair)).toEqual({ done: 8, total: 8 })

    expect(await desk.sh('loopx-goal add --todo i')).toBe('Added todo 9.')
    expect(await desk.admit()).toMatchObject({ run: true })
    // A Pause keeps the goal from being closed with its last todo.
    await desk.loopx.pause()
    expect(await desk.sh('loopx-goal done --todo 9')).toMatch(/^Todo 9 is done/)
    await desk.loopx.resume()
    expect(await desk.sh(`loopx-goal review --text 'All nine are done.' ${(await desk.admit()).ids}`)).toMatch(
      /^The plan is finished/,
    )
    expect(await desk.admit()).toMatchObject({ run: false, why: 'done' })
  },
  400_000,
)

/** Runs a line, and kills `loopx-goal` as it is about to make the LoopX call that holds `word`. */
async function cutBefore(desk, word, line) {
  const launcher = join(runtimeDir(desk.env), 'launcher.py')
  const whole = readFileSync(launcher, 'utf8')
  writeFileSync(
    launcher,
    `import os, sys\nif ${JSON.stringify(word)} in sys.argv: os.kill(os.getppid(), 9); sys.exit(1)\n${whole}`,
  )
  const said = await desk.sh(`${line}; echo $?`).finally(() => writeFileSync(launcher, whole))
  expect(said).toMatch(/137$/)
}

inFullRun(
  'start and done, cut before each of their steps, are finished by running them again',
  async () => {
    const desk = await openDesk()
    const start = `loopx-goal start --objective "Do the steps" --todo 'a' --todo 'b' --todo 'a'`
    for (const step of ['handoff-mode', '--text=2. b', 'bind-agent-thread']) await cutBefore(desk, step, start)
    expect(await desk.binding()).toEqual({ status: 'missing' })
    await desk.start(['a', 'b', 'a'])
    expect(await desk.sh(start)).toMatch(/is under way\. It already has these todos\./)
    expect(await desk.sh('ls .loopx/goals')).toBe(desk.pair.goalId)
    expect((await desk.plan()).todos.map(({ number, text }) => number + text)).toEqual(['1a', '2b', '3a'])

    const line = `loopx-goal done --todo 1 ${(await desk.admit()).ids}`
    for (const step of ['refresh-state', 'spend-slot', 'complete']) await cutBefore(desk, step, line)
    for (const _again of [1, 2]) expect(await desk.sh(line)).toMatch(/^Todo 1 is done; 2 to go\./)
    expect(await spentTurns(desk)).toBe(1)

    // Cut by a crash, so the next turn has another id; and the model takes the todos in another order.
    await cutBefore(desk, 'spend-slot', `loopx-goal done --todo 2 ${(await desk.admit()).ids}`)
    expect(await desk.sh(`loopx-goal done --todo 3 ${(await desk.admit()).ids}`)).toMatch(/^Todo 3 is done; 1 to go\./)
    expect(await desk.sh(`loopx-goal done --todo 2 ${(await desk.admit()).ids}`)).toMatch(
      /^Todo 2 is done\. The plan is finished/,
    )
    expect(await desk.admit()).toMatchObject({ run: false, why: 'done' })
  },
  400_000,
)

test('a start that was cut and comes again with another plan inherits no todo and no check', async () => {
  const desk = await openDesk()
  const start = (plan) => `DSH_LOOPX_GOAL=born-123abc loopx-goal start --objective Work ${plan}`
  await cutBefore(desk, 'bind-agent-thread', start('--todo old --check false'))
  expect(await desk.sh(start('--todo new'))).toMatch(/^Started goal born-123abc-2,/)
  desk.pair = await desk.binding()
  expect(await desk.plan()).toMatchObject({ check: undefined, todos: [{ number: 1, text: 'new' }] })
})

test('work that was finished during a Pause is recorded, in a subfolder of a repository with no origin too', async () => {
  const desk = await openDesk({ folder: 'packages/my app' })
  await desk.sh('git remote remove origin')
  await desk.start(['a', 'b'])
  const { ids } = await desk.admit()
  expect(await desk.sh('loopx-goal pause')).toMatch(/^The goal is paused.*\/loopx-cancel/)
  expect(await desk.sh(`loopx-goal done --todo 1 --evidence "ran 'it' -- 100%" ${ids}`)).toMatch(/^Todo 1 is done/)
  expect(await desk.admit()).toMatchObject({ run: false, why: 'paused' })
  await desk.loopx.resume()

  const { todos } = await desk.plan()
  expect(todos).toMatchObject([{ state: 'done', note: "ran 'it' -- 100%" }, { state: 'open' }])
  expect(await desk.sh(`mkdir deep && cd deep && loopx-goal done --todo 2 ${(await desk.admit()).ids}`)).toMatch(
    /^Todo 2 is done/,
  )
  expect([await spentTurns(desk), await desk.admit()]).toMatchObject([1, { why: 'done' }])
})

inFullRun(
  'todos are noted, reworded, deferred and dropped, and a question holds the goal until it is answered',
  async () => {
    const desk = await openDesk()
    await desk.start(['写第一部分', 'b', 'c'], `--objective $'修复\\n解析器' --check 'npm test -- "a b"'`)
    expect(desk.pair.goalId).toMatch(/^project-[a-z\d-]*[\da-f]{6}$/)
    expect(await desk.sh(`loopx-goal progress --todo 1 --note 'half of it' ${(await desk.admit()).ids}`)).toMatch(
      /^Noted/,
    )
    expect(await desk.sh('loopx-goal reword --todo 2 --text "- b, but better"')).toBe('Todo 2 is reworded.')
    expect(await desk.sh('loopx-goal drop --todo "#3" --reason "not wanted"')).toBe('Todo 3 is dropped.')
    expect(await desk.sh('loopx-goal reword --todo 3 --text x')).toMatch(/todo 3 is already dropped/)
    expect(await desk.sh('loopx-goal done --todo 9')).toMatch(/there is no todo 9/)
    expect(await desk.sh('loopx-goal ask --question "用哪个库?"')).toMatch(/^The goal now waits/)
    expect(await desk.admit()).toMatchObject({ run: false, why: 'gate' })
    expect((await desk.sh('loopx-goal show')).split('\n')).toEqual([
      `Goal ${desk.pair.goalId}: 0 of 2 todos done.`,
      'Objective: 修复 解析器',
      'Check: npm test -- "a b"',
      '1. 写第一部分',
      '2. - b, but better',
      'Open question 1: 用哪个库?',
    ])
    expect(await desk.sh('loopx-goal answer --text "都不用"')).toMatch(/^The answer is recorded/)
    expect(await desk.plan()).toMatchObject({
      questions: [{ open: false, answer: '都不用' }],
      todos: [{ note: 'half of it' }, {}, {}],
    })

    expect(await desk.sh(`loopx-goal done --todo 1 ${(await desk.admit()).ids}`)).toMatch(/^Todo 1 is done; 1 to go/)
    expect(await desk.sh('loopx-goal defer --todo 2 --until 8h')).toMatch(/^Todo 2 waits until/)
    expect([nextTodo(await desk.plan(), Date.now()), await desk.admit()]).toMatchObject([
      undefined,
      { run: false, why: 'schedule' },
    ])
    await desk.sh('loopx-goal defer --todo 2 --until 2s')
    const plan = await desk.plan()
    await sleep(plan.todos[1].dueAt + 1000 - Date.now())
    const { run, ids } = await desk.admit()
    expect([run, nextTodo(plan, Date.now()).number]).toEqual([true, 2])
    expect(await desk.sh(`loopx-goal done --todo 2 ${ids}`)).toMatch(/^Todo 2 is done\. The plan is finished/)
    expect(await desk.admit()).toMatchObject({ run: false, why: 'done' })
  },
  400_000,
)

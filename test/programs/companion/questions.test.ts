import { expect, test } from 'vitest'
import { nextTodo } from '../../../src/platform/loopx/plan.ts'
import { installOnce } from './desk.ts'

const openDesk = installOnce()
const UNATTENDED = { DSH_LOOPX_WROTE_AT: '0' }

test('a question holds its todo alone, also after a cut turn, and only the person lifts it', async () => {
  const desk = await openDesk()
  await desk.start(['a', 'b', 'c'])
  const before = { DSH_LOOPX_WROTE_AT: String(Date.now() - 1000) }
  const { ids } = await desk.admit()
  // As a `done` that a crash cut leaves it: tied to its todo, and not recorded.
  const tie = `--turn-instance-id=turn-1 --todo-id=${(await desk.plan()).todos[0].id} --runtime-profile generic_cli`
  await desk.sh(`loopx quota should-run --goal-id=${desk.pair.goalId} --agent-id=loopx-goal ${tie}`)
  for (const todo of [1, 3])
    expect(await desk.sh(`loopx-goal ask --todo ${todo} --question 'May I?' ${ids}`)).toMatch(/^Todo \d now waits/)
  expect(await desk.sh(`loopx-goal done --todo 1 ${ids}`)).toMatch(/todo 1 waits for the person's answer/)
  expect(await desk.sh(`loopx-goal drop --todo 1 --reason x ${ids}`)).toMatch(/todo 1 waits for the person's answer/)
  const answer = `loopx-goal answer --goal ${desk.pair.goalId} --text Fine`
  for (const env of [UNATTENDED, before])
    expect(await desk.sh(`${answer} --question 1 --decision approve`, env)).toMatch(/only the person can answer/)

  const plan = await desk.plan()
  const second = await desk.admit()
  expect([second.run, nextTodo(plan, Date.now()).number]).toEqual([true, 2])
  expect(await desk.sh(`loopx-goal done --todo 2 ${second.ids}`)).toMatch(/^Todo 2 is done/)
  expect(await desk.admit()).toMatchObject({ run: false, why: 'gate' })

  const attended = { DSH_LOOPX_WROTE_AT: String(Date.now()) }
  const third = plan.questions.findIndex(({ text }) => text === 'Todo 3: May I?') + 1
  expect(await desk.sh(`${answer} --question ${third}`, attended)).toMatch(/Add `--decision approve`/)
  expect(await desk.sh(`${answer} --question ${third} --decision decline`, attended)).toMatch(/todo 3 is dropped/)
  expect(await desk.sh(`${answer} --decision approve`, attended)).toMatch(/^The answer is recorded\. Change/)
  expect(await desk.sh(`loopx-goal done --todo 1 ${(await desk.admit()).ids}`)).toMatch(/The plan is finished/)
  const last = await desk.plan()
  expect(last.todos.map(({ state }) => state)).toEqual(['done', 'done', 'dropped'])
  expect(last.questions.filter(({ declined }) => declined)).toMatchObject([{ todoId: last.todos[2].id }])
  expect(await desk.admit()).toMatchObject({ run: false, why: 'done' })
}, 400_000)

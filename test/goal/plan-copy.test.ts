// A goal whose files are removed, on the real LoopX.
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { inFullRun } from '../../smoke/harness/cases.ts'
import { end } from '../../src/goal/life.ts'
import { planToReport } from '../../src/goal/report/plan.ts'
import { settleUndos } from '../../src/goal/undone-todos.ts'
import { bellOf, listen } from '../../src/platform/loopx/bell.ts'
import { installOnce } from '../programs/companion/desk.ts'
import { bootGoals } from './loop.ts'

const openDesk = installOnce()

async function startGoal(todos, then = 'true') {
  const desk = await openDesk()
  const { runtime } = desk.project
  const loop = await bootGoals({ runtime, meta: { cwd: desk.cwd } })
  const { keeper, watch, agent } = loop
  await loop.say('/loopx Do the steps')
  const env = { DSH_SESSION_ID: agent.id, DSH_LOOPX_GOAL: keeper.goal.id }
  const sh = (line, more) => desk.sh(line, { ...env, ...more })
  await sh(`loopx-goal start --objective Steps ${todos.map((text) => `--todo '${text}'`).join(' ')} && ${then}`)
  await watch.lookNow()
  const inLoopx = () => Object.assign(desk, { pair: keeper.goal.loopx })
  const restorations = () => keeper.goal.timeline.filter(({ code }) => code === 'restored').length
  return { ...loop, desk, runtime, sh, restorations, plan: () => inLoopx().plan(), admit: () => inLoopx().admit() }
}

const KEY = `ghp_${'a1B2'.repeat(9)}`

test('todos, states, questions and a Pause come back from the record, which holds no secret', async () => {
  const { keeper, watch, sh, plan, admit, restorations } = await startGoal(
    ['Sand', `Log in with ${KEY}`, 'Paint'],
    `loopx-goal done --todo 1 --evidence Smooth && loopx-goal ask --todo 3 --question Colour? && loopx-goal pause`,
  )
  const { id, questions, plan: copy } = keeper.goal
  expect(JSON.stringify(keeper.goal)).not.toContain(KEY)

  await sh('git clean -fdxq')
  await watch.lookNow()
  const { todos, questions: asked } = await plan()
  expect(todos).toMatchObject([
    { number: 1, text: 'Sand', state: 'done', note: 'Smooth' },
    { number: 2, text: copy.todos[1].text, state: 'open' },
    { number: 3, text: 'Paint', state: 'open' },
  ])
  expect(asked).toMatchObject([{ text: 'Todo 3: Colour?', open: true, todoId: todos[2].id }])
  expect(keeper.goals).toMatchObject([
    { phase: 'paused', loopx: { goalId: id }, shedTodos: 0, questions: [{ ...questions[0], id: asked[0].id }] },
  ])
  expect(keeper.goal.plan.todos[0].completedAt).toBe(copy.todos[0].completedAt)
  expect([await admit(), restorations(), await sh('git status --porcelain')]).toMatchObject([{ why: 'paused' }, 1, ''])
})

inFullRun('a dropped todo, a note, a deferral, an answer and a used-up quota come back too', async () => {
  const { keeper, watch, sh, plan, admit } = await startGoal(
    ['a', 'b', 'c', 'd'],
    [
      'loopx-goal ask --todo 1 --question May? && loopx-goal answer --text No --decision decline',
      'loopx-goal progress --todo 2 --note Half && loopx-goal defer --todo 3 --until 2h',
      'loopx configure-goal --goal-id $DSH_LOOPX_GOAL --quota-compute 0.02 --quota-window-hours 2 --execute',
    ].join(' && '),
  )
  for (const seq of [101, 102]) keeper.record(keeper.goal, { type: 'turn', start: { seq, time: seq }, to: Date.now() })
  const shapeOf = ({ todos, questions }) => [
    todos.map(({ number, state, note, dueAt }) => [number, state, note, dueAt]),
    questions.map(({ text, open, answer, declined }) => [text, open, answer, declined]),
  ]
  const before = await plan()
  expect(before.todos.map(({ state }) => state)).toEqual(['dropped', 'open', 'waiting', 'open'])
  await sh('rm -r .loopx')
  await watch.lookNow()
  expect(shapeOf(await plan())).toEqual(shapeOf(before))
  expect(await admit()).toMatchObject({ why: 'quota', quota: { spent: 2, allowed: 2, windowHours: 2 } })
})

inFullRun.for([
  'registry.json',
  'goals',
  'runtime',
  'runtime/registry.global.json',
  'runtime/goals',
  'runtime/authority/sqlite-v0',
  'runtime/authority/provider-*',
  'runtime/authority-transition',
])('`done` works straight after .loopx/%s is removed', async (part) => {
  const { keeper, desk, sh, plan, admit, agent } = await startGoal(['a', 'b'])
  const { ids } = await admit()
  const bell = bellOf(desk.cwd, agent.id)
  const ended = new AbortController()
  const listening = listen(bell, ended.signal, () => keeper.copier.restore())
  const said = await sh(`rm -r .loopx/${part} && loopx-goal done ${ids} --todo 1`, { DSH_LOOPX_BELL: bell })
  ended.abort()
  await listening
  expect(said).toMatch(/^Todo 1 is done; 1 to go/)
  expect([(await plan()).todos.map(({ state }) => state), await admit()]).toMatchObject([
    ['done', 'open'],
    { run: true },
  ])
  expect(await desk.binding(agent.id)).toMatchObject({ goalId: keeper.goal.loopx.goalId })
})

inFullRun('a done goal is reported from its copy, and set up again only when an undo needs it', async () => {
  const { keeper, watch, desk, runtime, sh, plan, record } = await startGoal(['a'], 'loopx-goal done --todo 1')
  end(keeper, keeper.goal, 'done')
  keeper.record(keeper.goal, { type: 'undone', notice: '', todos: { since: keeper.goal.startedAt } })
  await sh('rm -r .loopx')
  await watch.lookNow()
  expect(await planToReport(await record(), { runtime })).toMatchObject({ todos: [{ text: 'a', state: 'done' }] })
  expect(existsSync(join(desk.cwd, '.loopx'))).toBe(false)

  await settleUndos(keeper)
  expect((await plan()).todos).toMatchObject([{ number: 1, text: '(again after undo 1) a', state: 'open' }])
})

inFullRun(
  'an attempt that is cut goes on, and none follows a link out of the project or revives a cancelled goal',
  async () => {
    const { keeper, desk, runtime, sh, plan, goals, agent, restorations } = await startGoal(
      ['a', 'b'],
      'loopx-goal done --todo 1',
    )
    const outside = `${desk.cwd}-outside`
    mkdirSync(outside)
    await sh('rm -r .loopx')
    symlinkSync(outside, join(desk.cwd, '.loopx'))
    await expect(keeper.copier.restore()).rejects.toMatchObject({ code: 'state_root_untrusted' })
    expect(readdirSync(outside)).toEqual([])

    await sh('rm .loopx')
    goals.runtime.loopx = (args, options) =>
      args.includes('bind-agent-thread') ? Promise.reject(new Error('Cut.')) : runtime.loopx(args, options)
    await expect(keeper.copier.restore()).rejects.toThrow('Cut.')
    goals.runtime.loopx = runtime.loopx
    await keeper.copier.restore()
    expect([(await plan()).todos.map(({ state }) => state), restorations()]).toEqual([['done', 'open'], 1])

    await sh('rm -r .loopx')
    await goals.cancel(agent.id)
    await keeper.copier.restore()
    expect(existsSync(join(desk.cwd, '.loopx'))).toBe(false)
  },
)

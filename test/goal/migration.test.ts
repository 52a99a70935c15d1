// The homes that releases left behind, converted whole whatever the point at which the conversion is killed.
import { cpSync, existsSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { restorePluginState } from '../../smoke/released/snapshot.ts'
import { NEXT, PAUSED, UNANSWERED } from '../../smoke/released/story.ts'
import { fold } from '../../src/goal/fold.ts'
import { isDamaged } from '../../src/goal/goal.ts'
import { recordOf } from '../../src/goal/record.ts'
import { GoalStore } from '../../src/goal/store.ts'
import { scratch } from '../platform/runtime/scratch.ts'

/** How many more changes to the disk succeed. From then on the process is as good as dead. */
const life = vi.hoisted(() => ({ changes: Number.POSITIVE_INFINITY }))
vi.mock('node:fs', async (original) => {
  const real = await original()
  const mortal =
    (name) =>
    (...args) => {
      life.changes -= 1
      if (life.changes < 0) throw new Error('killed')
      return real[name](...args)
    }
  return {
    ...real,
    ...Object.fromEntries(['writeFileSync', 'renameSync', 'rmSync', 'rmdirSync'].map((name) => [name, mortal(name)])),
  }
})

function enterHome(home) {
  vi.stubEnv('DSH_HOME', home)
  onTestFinished(() => vi.unstubAllEnvs())
  return join(home, 'loopx-plugin')
}

function restored(release = '0.3.0') {
  const home = join(scratch(), '.dsh')
  return { home, state: enterHome(home), ...restorePluginState(home, release) }
}

const dsh = () => new GoalStore(() => false)
const list = (store) => store.all((goal) => recordOf(goal, 'asleep'))
const FORMER = '{goals-v1,terms-v1,unanswered-v1,undo-notices-v1}'

/** All that is known of each conversation, without the moments at which it was converted. */
async function contentsOf(store, conversations) {
  await list(store)
  return Object.values(conversations).map(({ id }) => {
    const { check, budget } = store.nextTerms(id).goal
    return [store.goalsOf(id), check, budget]
  })
}

test.for([
  ['the terminal, which converts nothing,', () => new GoalStore(), true],
  ['DSH', dsh, false],
])('%s lists the goals of 0.3.0 as that release did', async ([, open, keepsFiles]) => {
  const { goals, state } = restored()
  const listed = await list(open())
  const asListed = listed.map(({ account, ...record }) => ({ ...record, ...account }))

  expect(listed).toHaveLength(goals.length)
  for (const goal of goals) expect(asListed.find(({ goalId }) => goalId === goal.goalId)).toMatchObject(goal)
  expect(globSync(`${FORMER}/*`, { cwd: state }).length > 0).toBe(keepsFiles)
})

test('terms, the Stop, an unanswered request and an undo notice each go to their own goal', async () => {
  const { conversations, state } = restored()
  const store = dsh()
  await list(store)
  const goalsOf = (part) => store.goalsOf(conversations[part].id)

  expect(goalsOf('goal')).toMatchObject([
    { phase: 'paused', check: { command: PAUSED.check, by: 'person' }, budget: { limits: { tokens: PAUSED.tokens } } },
  ])
  expect(goalsOf('undone')).toMatchObject([
    {
      unanswered: [{ text: expect.stringContaining(UNANSWERED) }],
      undoNotices: [expect.stringContaining('took back')],
    },
  ])
  expect(goalsOf('twice').map(({ ended, carried }) => [ended.how, carried.checked])).toEqual([
    ['done', true],
    ['done', false],
  ])
  expect(store.nextTerms(conversations.twice.id).goal).toMatchObject({
    check: { command: NEXT.check },
    budget: { limits: { tokens: NEXT.tokens } },
  })
  expect([goalsOf('cancelled')[0].ended.how, goalsOf('stopped')[0].state.reason, goalsOf('cut')]).toEqual([
    'cancelled',
    'stopped',
    [],
  ])
  for (const file of globSync(join(state, 'journal', '*.json')))
    expect(readFileSync(file, 'utf8')).not.toMatch(/"(goal|progress)":/)
})

test('a goal of 0.3.0 gets no default budget, but still follows the setting', async () => {
  const { conversations } = restored()
  const store = dsh()
  await list(store)
  const [goal] = store.goalsOf(conversations.asking.id)
  const budgetWith = (budget) =>
    recordOf(fold(goal, [{ type: 'defaults', budget, prices: {}, at: Date.now() }]), 'asleep').account.budget
  expect([budgetWith({ keepsDefault: true }), budgetWith({ tokens: 500 })]).toEqual([{}, { tokens: 500 }])
})

test('killed after any change to the disk, it ends as if it had not been, and then never runs again', async () => {
  const { home, conversations } = restored()
  const copy = () => {
    const to = join(scratch(), '.dsh')
    cpSync(home, to, { recursive: true, filter: (path) => !path.includes('checkpoints-v1') })
    return enterHome(to)
  }
  copy()
  const [expected, records] = [await contentsOf(dsh(), conversations), await list(dsh())]

  let changes = 0
  for (let finished = false; !finished; changes += 1) {
    const state = copy()
    life.changes = changes
    await list(dsh())
    finished = life.changes >= 0
    life.changes = Number.POSITIVE_INFINITY
    expect(await list(new GoalStore()), `the terminal after ${changes}`).toEqual(records)
    expect(await contentsOf(dsh(), conversations), `DSH after ${changes}`).toEqual(expected)
    expect(globSync(FORMER, { cwd: state })).toEqual([])
  }
  expect(changes).toBeGreaterThan(30)

  life.changes = 0
  await list(dsh())
  const left = life.changes
  life.changes = Number.POSITIVE_INFINITY
  expect(left).toBe(0)
})

test('a conversation that a DSH of the earlier release still works on keeps its files, and is listed', async () => {
  const { conversations, state, goals } = restored()
  const { id } = conversations.goal
  expect(await list(new GoalStore((held) => held === id))).toHaveLength(goals.length)
  expect(globSync('terms-v1/*.json', { cwd: state })).toEqual([join('terms-v1', `${id}.json`)])

  await list(dsh())
  expect(existsSync(join(state, 'terms-v1'))).toBe(false)
})

test('terms that were damaged before the upgrade hold their goal, and a lost record comes back from the journal', async () => {
  const { conversations, state } = restored()
  const { goal, asking } = conversations
  writeFileSync(join(state, 'terms-v1', `${goal.id}.json`), '{"version":1,"bud')
  for (const file of globSync(join(state, 'goals-v1', asking.id, '*'))) writeFileSync(file, '')
  const store = dsh()
  await list(store)

  expect(isDamaged(store.goalsOf(goal.id)[0])).toBe(true)
  expect(store.goalsOf(asking.id)).toMatchObject([
    { loopx: { agentId: 'loopx-goal' }, state: { reason: 'needs_gate' } },
  ])
})

test('the goals of 0.2.0 are listed from its journals, and a chat is not', async () => {
  const { conversations } = restored('0.2.0')
  const listed = await list(dsh())
  expect(listed.find(({ sessionId }) => sessionId === conversations.goal.id)).toMatchObject({
    phase: 'paused',
    todos: { done: 1, total: 2 },
  })
  expect(listed.map(({ sessionId }) => sessionId)).not.toContain(conversations.cut.id)
})

test('goals that were made after going back to 0.3.0 are converted too', async () => {
  const { home, goals, conversations, state } = restored()
  await list(dsh())
  const { id } = conversations.goal
  rmSync(join(state, 'goals-v2', id), { recursive: true })
  restorePluginState(home, '0.3.0')
  const store = dsh()
  expect(await list(store)).toHaveLength(goals.length)
  expect(store.goalsOf(id)).toMatchObject([{ check: { command: PAUSED.check } }])
})

test.for(['..', '.', ''])('the id %j, which a project can name, removes nothing', async (id) => {
  const { state } = restored()
  const before = globSync('**', { cwd: state })
  await dsh().open(id)
  expect(globSync('**', { cwd: state })).toEqual(before)
})

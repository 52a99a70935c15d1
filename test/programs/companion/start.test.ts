import { expect, test } from 'vitest'
import { installOnce } from './desk.ts'

const openDesk = installOnce()

test('a task amends a running goal, and is a new goal after a paused or finished one', async () => {
  const desk = await openDesk()
  await desk.start(['a'], '--objective "Fix the Café parser, then its documentation"')
  const first = desk.pair.goalId
  expect(first).toMatch(/^fix-the-cafe-parser-then-[\da-f]{6}$/)
  expect(await desk.sh('loopx-goal start --objective More --todo b')).toMatch(
    `Goal ${first} is under way. Added todo 2.`,
  )

  await desk.loopx.pause()
  await desk.start(['c'])
  const second = desk.pair.goalId
  await desk.sh('loopx-goal done --todo 1')
  await desk.start(['c'])
  expect(await desk.binding()).toMatchObject({ status: 'bound', goalId: `${second}-2` })
  expect(await desk.plan()).toMatchObject({ objective: 'Do the steps', todos: [{ text: 'c', state: 'open' }] })
})

test('three conversations that start at one moment in one folder each get a goal, and git sees none of it', async () => {
  const desk = await openDesk()
  const threads = ['session-a', 'session-b', 'session-c']
  const line = 'loopx-goal start --objective "Same task" --todo a'
  const said = await Promise.all(threads.map((DSH_SESSION_ID) => desk.sh(line, { DSH_SESSION_ID })))
  expect(said).toEqual(threads.map(() => expect.stringMatching(/^Started goal/)))
  const bindings = await Promise.all(threads.map(desk.binding))
  expect(new Set(bindings.map(({ goalId }) => goalId))).toEqual(new Set(said.map((text) => text.split(/[ ,]/)[2])))
  expect(new Set(said).size).toBe(3)

  expect(await desk.sh('git status --porcelain; ls -A')).toBe('.git\n.loopx')
  const files = await desk.sh('find .loopx/goals -type f | sort')
  const git = 'git -c user.name=t -c user.email=t@example.invalid'
  await desk.sh(`touch a b && git add a && ${git} commit -qm a && git clean -fdq && touch c && ${git} stash -qu`)
  await desk.sh(`git switch -qc other && touch d && git add -A && ${git} commit -qm all && git switch -q -`)
  expect([await desk.sh('ls; git stash list | wc -l'), await desk.sh('find .loopx/goals -type f | sort')]).toEqual([
    'a\n1',
    files,
  ])
})

test.for([
  ['loopx-goal show', {}, /this conversation has no goal\. The person starts one/],
  ['loopx-goal show', { DSH_SESSION_ID: '' }, /belongs to no DSH conversation/],
  ['loopx-goal done --goal gone --todo 1', {}, /has no goal gone\. If you moved or stashed/],
  ['loopx-goal start --objective a --todo b', { DSH_LOOPX_UNDRIVEN: '1' }, /no turn would come/],
  ['loopx-goal cancel', {}, /Only the person can cancel a goal, by typing \/loopx-cancel/],
])('`%s` with %j is refused with the cure', async ([line, env, cure]) => {
  const desk = await openDesk()
  const [refusal, code] = (await desk.sh(`${line}; echo $?`, env)).split('\n')
  expect([refusal, code]).toEqual([expect.stringMatching(cure), '1'])
})

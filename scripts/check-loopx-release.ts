// Takes a goal of three todos to its end on one LoopX release, through the plugin's own questions.
// Usage: node scripts/check-loopx-release.ts <version>
import assert from 'node:assert/strict'
import { workLog } from '../smoke/harness/project.ts'
import { askAdmission, heartbeatText } from '../src/platform/loopx/admission.ts'
import { readActive, readTodos, resolveBinding, setActive } from '../src/platform/loopx/goal.ts'
import { THREAD, withRelease } from '../test/platform/loopx/real-loopx.ts'

const version = process.argv[2]
assert(version, 'Usage: node scripts/check-loopx-release.ts <version>')

await withRelease(version, { todos: 3 }, async ({ say, ...project }) => {
  console.log(await say('/loopx Take three steps'))
  const pair = await resolveBinding(project, THREAD)
  assert(pair.status === 'bound')

  await setActive(project, pair.goalId, false)
  assert.equal(await readActive(project, pair.goalId), false)
  assert.deepEqual(await askAdmission(project, pair, 'turn-0'), { run: false, why: 'paused' })
  await setActive(project, pair.goalId, true)

  // Releases before 1.0.5 add an onboarding todo of their own.
  const { total } = await readTodos(project, pair)
  for (let turn = 1; turn <= total; turn++) {
    assert.equal((await askAdmission(project, pair, `turn-${turn}`)).run, true)
    console.log(await say(await heartbeatText(project, pair, `turn-${turn}`)))
  }
  const steps = (await workLog(project.cwd)).filter((line) => line.startsWith('Step'))
  assert.deepEqual(steps, ['Step 1', 'Step 2', 'Step 3'])
  assert.deepEqual(await readTodos(project, pair), { done: total, total })
  assert.deepEqual(await askAdmission(project, pair, 'turn-last'), { run: false, why: 'done' })
})
console.log(`LoopX ${version} passes.`)

// Whose each change is, on DSH's real loop.
import { execSync } from 'node:child_process'
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { end } from '../../../src/goal/life.ts'
import { checkpointsFolder } from '../../../src/platform/git/turns.ts'
import { reportText } from '../../../src/views/commands/report.ts'
import { attribute } from '../../../src/work/checkpoints/attribution.ts'
import { write } from '../../platform/runtime/scratch.ts'
import { typed } from '../../turns/loop.ts'
import { boot, bootWithGoal } from '../undo/loop.ts'

const GIT = 'git -c user.name=x -c user.email=x@example.invalid'
const runs = (command) => ({ command: `$ ${command}` })
const sh = ({ home }, command) => void execSync(command, { cwd: home })
const reportOf = async ({ record, goals }) =>
  reportText({ ...(await record()), isSetUp: false }, 'en', { runtime: goals.runtime })
const listedIn = (preview) => preview.match(/(?<=^ {2}\[.*\] )\S+/gm)

test("what the person saves or commits while the model thinks is theirs, and an ignored file's fate is reported", async () => {
  const loop = await boot()
  sh(loop, 'git init -q; echo 1 > .env; echo local.json > .gitignore; echo 1 > local.json; seq 9 > shared')
  await loop.goalTurn(
    runs(`sed -i 's/^2/goal/' shared; git add shared; ${GIT} commit -qm "The agent's"`),
    () => {
      sh(loop, `touch mine; sed -i 's/^8/mine/' shared; git add mine; ${GIT} commit -qm "The person's"`)
      return runs('rm .env; echo 2 > local.json')
    },
    () => sh(loop, 'touch mine-too'),
  )

  const report = await reportOf(loop)
  expect(report).toMatch(/^.*\n\.env was deleted, and cannot be restored\.\n/)
  expect(report).toMatch(/^Files: 1 changed, \+1 -1 lines\.\n {2}shared.*\n {2}local\.json was changed, and cannot be/m)
  expect(report).toMatch(/^The agent made 1 commit:\n.* The agent's$/m)
  expect(await loop.undo()).toMatch(
    /\n {2}\[restore, keeping your edits.*\] shared\n\nLeft untouched, 2 files:\n {2}\.env \(it was deleted/,
  )
})

test.for([
  ['a file tool wrote it', { writes: 'C:\\app\\src\\a b.ts' }, 60_000, true],
  ['a file tool wrote another of that name', { writes: '/app/lib/a b.ts' }, 0, false],
  ['a brief command named it', { command: "sed -i s/a/b/ 'src/a b.ts'" }, 100, true],
  ['a long command named it', { command: "node --test 'src/a b.ts'" }, 60_000, false],
  ['no command named it', { command: 'sleep 1' }, 1000, false],
])("where %s, whether a change is surely the agent's", ([, use, ms, isSure]) => {
  const happened = { changed: ['src/a b.ts'], leftOut: [], commits: ['0'] }
  const { byTool, byName, commits } = attribute(happened, { uses: [use], ms })
  expect([[...byTool, ...byName].length > 0, commits]).toEqual([isSure, []])
})

test("a job's edits between turns are the goal's until it ends, and an undo meanwhile is not", async () => {
  const loop = await boot()
  const jobs = []
  loop.ctx.provide('jobs', { list: (caller) => (caller === loop.agent.id ? jobs : []) })
  const job = { id: 'job', status: 'running', owner: loop.agent.id, startedAt: Date.now() + 3_600_000 }
  await loop.goalTurn(() => jobs.push(job) && runs('true'))
  sh(loop, 'touch by-job')
  expect(await loop.undo()).toContain('[delete; may be your own edit] by-job')
  await loop.undo('confirm')
  const { series } = loop.recorder.recordingOf(loop.keeper, loop.keeper.goal.seq)
  await vi.waitUntil(async () => (await series.list()).at(-1).side === 'before', { timeout: 60_000 })
  sh(loop, 'touch later')
  job.status = 'completed'
  await vi.waitUntil(async () => (await series.list()).at(-1).side === 'after', { timeout: 60_000 })
  sh(loop, 'touch mine')

  expect(listedIn(await loop.undo())).toEqual(['later'])
  expect(await reportOf(loop)).toContain('Files: 2 changed')
})

test("a process that a command leaves behind is the goal's until the turn ends", async () => {
  const loop = await boot()
  await loop.goalTurn(runs('true &'), () => sh(loop, 'touch by-process'))
  sh(loop, 'touch mine')
  expect(listedIn(await loop.undo())).toEqual(['by-process'])
})

test.for(['done', 'cancelled'])('a turn after a goal is %s is listed as a follow-up, and undone alone', async (how) => {
  const loop = await bootWithGoal()
  end(loop.keeper, loop.keeper.goal, how)
  await loop.say(typed('One more thing'), { command: 'third' })

  expect(await reportOf(loop)).toMatch(/^ {2}3\. .*: 1 file, \+1 -0 \[follow-up\]\n {2}2\. .*-0$/m)
  await loop.undo('3')
  await loop.undo('confirm')
  expect([loop.draft(), loop.keeper.goal.phase]).toEqual(['mine\nfirst\nsecond\n', 'ended'])
})

test('an undo is refused on another branch, and during a merge or a rebase', async () => {
  const loop = await boot()
  sh(loop, `git init -qb main; ${GIT} commit -qm a --allow-empty`)
  await loop.goalTurn({ command: 'first' })
  sh(loop, 'git switch -qc 其他')
  expect(await loop.undo()).toMatch(/^The goal's work is on main, but 其他 is checked out\..*\[undo_other_branch\]$/)
  sh(loop, `${GIT} commit -qm b --allow-empty; git switch -q main; ${GIT} merge -q --no-ff --no-commit 其他 2>&1`)
  expect(await loop.undo()).toMatch(/^A git merge is under way.*\[undo_git_busy\]$/)
  sh(loop, 'git merge --abort')
  await loop.undo()
  sh(loop, 'git switch -q --detach')
  expect(await loop.undo('confirm')).toMatch(/\[undo_other_branch\]$/)
  expect(loop.draft()).toBe('first\n')
})

test('checkpoints that somebody removes are begun anew, and the report says what is lost', async () => {
  const loop = await bootWithGoal()
  await loop.goalTurn({ command: 'third' })
  rmSync(checkpointsFolder(), { recursive: true })
  await loop.goalTurn(runs('touch later'))

  expect(await reportOf(loop)).toMatch(/^Checkpoints were lost, .* Turns: 1\.$/m)
  expect(await loop.undo()).toMatch(/^This would take 1 file back.*Checkpoints were lost/s)
  expect(await loop.recorder.recordingOf(loop.keeper, loop.keeper.goal.seq).series.first()).toBeUndefined()
})

test("in a folder that holds DSH's home, the first step says that nothing can be undone", async () => {
  const loop = await boot({ ownFolder: false })
  write(join(loop.home, 'private.txt'), 'mine')
  await loop.say(typed('/loopx Tidy up'), { command: 'first' })

  const notices = loop.agent.session.events.filter(({ data }) => /cannot be undone/.test(JSON.stringify(data.source)))
  expect(notices).toHaveLength(1)
  expect(await reportOf(loop)).toMatch(
    /this goal cannot be undone, and its check and budget are within the model's reach/,
  )
  expect(existsSync(checkpointsFolder())).toBe(false)
})

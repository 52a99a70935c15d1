import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { end } from '../../../src/goal/life.ts'
import { stateFolder } from '../../../src/platform/system/dsh-home.ts'
import { notePageLanguage } from '../../../src/platform/system/language.ts'
import { Ownership } from '../../../src/turns/ownership.ts'
import { Records } from '../../../src/turns/records.ts'
import { UndoPreview, UndoResult } from '../../../src/wire/undo/wire.ts'
import { parseUndoRequest } from '../../../src/work/undo/command.ts'
import { storeGoal } from '../../goal/samples.ts'
import { settle, typed } from '../../turns/loop.ts'
import { boot, bootWithGoal } from './loop.ts'
import { START } from './project.ts'

const KEY = `sk-${'7f3a9c'.repeat(6)}`

test.for([
  [['', ' \u200b'], { to: 'start', all: false }],
  [['3', 'Turn 3', '#3', '第 ３ 轮', '"3".'], { to: 'turn', turn: 3, all: false }],
  [['all', '全部'], { to: 'start', all: true }],
  [['3 ALL'], { to: 'turn', turn: 3, all: true }],
  [['confirm', '“Confirm”', '确认。'], 'confirm'],
  [['redo', '重做'], { to: 'redo' }],
  [['-1', '1.5', '2 3', 'confirm 2', 'yes'], undefined],
])('%j is read as %j', ([inputs, request]) => {
  expect(inputs.map(parseUndoRequest)).toEqual(inputs.map(() => request))
})

test('a preview changes nothing; confirming restores, pauses and is recorded; a redo takes it back', async () => {
  const { record, conversation, undo, draft } = await bootWithGoal()
  const preview = await undo('2')
  expect(preview).toMatch(/^This would take 1 file back to before turn 2\. Type \/loopx-undo confirm/)
  expect(preview).toMatch(
    /will be paused\.\n\n {2}\[restore; may be your own edit\] draft\.txt\n\nCommits, and anything outside/,
  )
  expect([draft(), conversation.status.reason]).toEqual(['mine\nfirst\nsecond\n', expect.not.stringMatching('stopped')])

  expect(await undo('confirm')).toMatch(/^Took 1 file back to before turn 2\. .*\nThe goal is paused\./)
  expect(draft()).toBe('mine\nfirst\n')
  await settle()
  // LoopX could not be told, so the gate holds the goal.
  expect(conversation.status.reason).toBe('stopped')
  expect((await record()).timeline.map(({ code }) => code)).toContain('undone')
  expect(await undo('confirm')).toMatch(/\[undo_no_preview\]$/)

  await notePageLanguage('zh')
  expect(await undo('重做')).toMatch(/^将把 1 个文件恢复到上次撤销之前。/)
  expect(await undo('确认')).toMatch(/^已把 1 个文件恢复/)
  expect(draft()).toBe('mine\nfirst\nsecond\n')
  expect(await undo('redo')).toMatch(/^没有可以取消的撤销。/)
})

test('a finished goal is not paused, and does not finish a second time', async () => {
  const { gate, goals, keeper, conversation, undo } = await bootWithGoal()
  end(keeper, keeper.goal, 'done')
  gate.addProposer('goal', { propose: async () => ({ reason: 'done' }) })
  await settle()
  expect((await undo()) + (await undo('confirm'))).not.toContain('paused')
  conversation.decideAfresh()
  await settle()
  expect(keeper.goal.timeline.slice(-2).map(({ code }) => code)).toEqual(['done', 'undone'])
  gate.close()
  expect((await goals.all())[0].state.reason).toBe('done')
})

test('a token works once, for the last preview, and while the files are as it showed', async () => {
  const { service, home, keeper, draft } = await bootWithGoal()
  const [preview, confirm] = [service.preview.bind(service), service.confirm.bind(service)]
  const refused = (token, code) => expect(confirm(keeper, token)).rejects.toMatchObject({ code })
  const first = UndoPreview.parse(await preview(keeper, START))
  const second = await preview(keeper, START)
  await refused(first.token, 'undo_no_preview')
  writeFileSync(join(home, 'draft.txt'), 'mine\nfirst\nsecond\nlater\n')
  await refused(second.token, 'undo_stale')
  expect(await preview(keeper, START)).toMatchObject({ token: undefined, pausesGoal: false, leftCount: 1 })

  writeFileSync(join(home, 'draft.txt'), 'mine\nfirst\nsecond\n')
  const { token } = await preview(keeper, START)
  const [done] = await Promise.all([confirm(keeper, token), refused(token, 'undo_no_preview')])
  expect(UndoResult.parse(done).files).toEqual([{ path: 'draft.txt', action: 'restore', mayBePersons: true }])
  expect(draft()).toBe('mine\n')
})

test('the model is told once, at its next turn, also after a restart, and no name holds a secret', async () => {
  const before = await boot()
  await before.goalTurn({ command: 'first' }, { command: `$ touch ${KEY}.txt` })
  const preview = await before.undo()
  await before.undo('confirm')
  expect(before.notices()).toEqual([])
  await before.goalsRow.dispose()
  await before.row.dispose()

  const { say, notices } = await boot({ home: before.home, seed: before.agent.session.events })
  await say(typed('What now?'))
  await say(typed('And now?'))
  expect(notices()).toEqual([expect.stringMatching(/took back what this goal did to these files: \["draft\.txt",/)])
  expect(preview).toMatch(/^This would take 2 files/)
  expect(preview + notices()).not.toContain(KEY)
})

test('it is refused while a turn or a check runs in an overlapping folder', async () => {
  const { ctx, gate, home, replies, undo, draft } = await bootWithGoal()
  async function whileRunningIn(cwd, input) {
    const agentOptions = { provider: 'scripted', model: 'scripted' }
    const { agent } = await ctx.agents.create({ sessionId: crypto.randomUUID(), meta: { cwd }, agentOptions })
    const { promise, resolve } = Promise.withResolvers()
    replies.push(promise)
    agent.followup(typed('work'))
    await settle()
    return undo(input).finally(() => Promise.all([resolve(undefined), agent.whenIdle()]))
  }
  expect(await whileRunningIn(`${home}-beside`, '')).toMatch(/^This would take/)
  expect(await whileRunningIn(join(home, 'inside'), 'confirm')).toMatch(/\[undo_busy\]$/)
  expect(await whileRunningIn(join(home, '..'), '')).toMatch(/\[undo_busy\]$/)

  const checking = (_subject, _signal, show) => new Promise(() => show({ reason: 'running_check' }))
  gate.addProposer('goal', { propose: checking })
  await settle()
  expect(await undo()).toMatch(/\[undo_busy\]$/)
  expect(draft()).toBe('mine\nfirst\nsecond\n')
})

test('it is refused while another DSH drives a goal in the folder, or once one has had the conversation', async () => {
  const { home, conversation, undo } = await bootWithGoal()
  const state = stateFolder()
  const otherDsh = new Records(join(state, 'owners-v1'))
  const working = { type: 'state', reason: 'working' }
  const turnAt = (time) => ({ type: 'turn', start: { seq: 4, time }, to: time })
  storeGoal({ sessionId: 'other', goalId: 'shared', project: home }, working, turnAt(Date.now()))
  storeGoal({ sessionId: 'earlier', goalId: 'earlier', project: home }, working, turnAt(1))
  storeGoal({ sessionId: 'apart', goalId: 'apart', project: `${home}-beside` }, working, turnAt(Date.now()))
  otherDsh.keep('other')
  expect(await undo()).toMatch(/\[undo_busy\]$/)
  otherDsh.drop('other')
  expect(await undo()).toContain('Other goals worked in this folder meanwhile: shared. ')

  new Ownership(otherDsh, join(state, 'tallies-v1'), conversation.id).seize()
  expect(await undo('confirm')).toMatch(/\[undo_elsewhere\]$/)
})

test('a turn that starts during an undo waits for it, and is not blamed for it', async () => {
  const { conversation, goalTurn, undo, draft } = await bootWithGoal()
  let turn = Promise.resolve()
  vi.spyOn(conversation, 'pause').mockImplementationOnce(async () => {
    turn = goalTurn({ command: 'third' })
    await settle()
  })
  await undo()
  await undo('confirm')
  await turn
  expect(draft()).toBe('mine\nthird\n')
  await undo('3')
  await undo('confirm')
  expect(draft()).toBe('mine\n')
})

test('each thing that is missing is named, with its cure', async () => {
  expect(await (await boot()).undo()).toMatch(/^This conversation has had no goal\./)
  expect(await (await bootWithGoal({ checkpoints: false })).undo()).toMatch(/^This goal has no checkpoints/)
  const { undo } = await bootWithGoal({ runtime: { python: () => Promise.reject(new Error('No Python.')) } })
  for (const turn of ['0', '3']) expect(await undo(turn)).toMatch(/^This goal's turns are numbered 1 to 2\./)
  expect(await undo('everything')).toMatch(/\[usage\]$/)
  expect(await undo()).toMatch(/\[undo_not_redacted\]$/)
})

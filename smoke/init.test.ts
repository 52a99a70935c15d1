// One user's first day: no Python, then /loopx-init, a goal in the default sandbox, and a start that needs nothing.
import { existsSync } from 'node:fs'
import { stat, symlink } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { systemPython } from '../scripts/toolchain.mjs'
import { GOAL_READY, goalWorker, TODO_DONE } from './harness/goal-worker.ts'
import {
  bootWeb,
  type Dsh,
  HOSTS,
  type Home,
  LOOPX_VERSION,
  type Model,
  makeHome,
  startModel,
} from './harness/index.ts'
import { loopxTerminal, makeProject } from './harness/project.ts'
import { waitFor } from './harness/wait.ts'

describe.each(HOSTS)('DSH $name', (host) => {
  let home: Home
  let model: Model
  let dsh: Dsh
  let id: string

  beforeAll(async () => {
    model = await startModel(goalWorker({ todos: 1 }))
    home = await makeHome(host, { loopx: 'managed' })
    home.env.PYTHON_BIN = join(home.root, 'python-to-be')
    await makeProject(home.workspace)
    const settings = { 'loopx-init-command': { bootWaitMs: 120_000 } }
    dsh = await bootWeb(home, { model, settings })
    id = await dsh.createSession()
  })
  afterAll(async () => {
    await home?.remove()
    await model?.close()
  })

  test('with no usable Python, DSH starts and names the cause', async () => {
    expect(dsh.output()).toMatch(/No usable Python\. Tried: PYTHON_BIN \(not found\).*\/loopx-init.*\[python_missing\]/)
    expect(await dsh.skills(id)).not.toContain('loopx')
  })

  test('extra input is a usage error, with no model call', async () => {
    expect(await dsh.command(id, '/loopx-init now')).toEqual({ kind: 'error', text: expect.stringContaining('Usage') })
    expect((await dsh.events(id)).map(({ type }) => type)).not.toContain('turn/start')
    expect(model.requests).toEqual([])
  })

  test('once Python is there, /loopx-init installs, tells the agent and lists the skill', async () => {
    await symlink(systemPython(), home.env.PYTHON_BIN)

    const result = await dsh.command(id, '/loopx-init')

    expect(result).toEqual({ kind: 'success', text: expect.stringContaining(`LoopX ${LOOPX_VERSION} is ready`) })
    await waitFor(async () => (await dsh.events(id)).filter(({ type }) => type === 'turn/end').length === 2)
    const heard = model.requests.at(-1).messages.filter(({ text }) => text.includes('authorises nothing'))
    expect(heard.map(({ text }) => text)).toEqual([
      expect.stringContaining('The user ran /loopx-init'),
      expect.stringContaining('/loopx-init finished'),
    ])
    await dsh.waitForSkill(id)
  })

  test("bare loopx finishes a goal in the model's sandbox, and a terminal sees the same state", async () => {
    const events = await dsh.turn(id, '/loopx Write the log', { timeoutMs: 300_000 })

    expect(
      JSON.stringify(events.filter(({ type }) => type === 'assistant/message' || type === 'tool/result')),
    ).toContain(GOAL_READY)
    const finished = ({ type, data }) => type === 'assistant/message' && JSON.stringify(data).includes(TODO_DONE)
    await dsh.waitForEvent(id, finished, { timeoutMs: 300_000 })
    expect(existsSync(join(home.workspace, '.loopx', 'runtime', 'registry.global.json'))).toBe(true)
    const terminal = loopxTerminal({ launcher: home.launcher, env: home.env, cwd: home.workspace })
    expect(await terminal.todos()).toEqual({ done: 1, total: 1 })
    expect(existsSync(join(home.root, '.loopx', 'registry.global.json'))).toBe(false)
  })

  test('the next start has nothing to install', async () => {
    const receipt = join(home.launcher, '..', '..', 'current.json')
    const { mtimeMs } = await stat(receipt)

    dsh = await dsh.restart({ env: { LOOPX_WHEELHOUSE: join(home.root, 'gone') } })

    expect(dsh.output()).not.toMatch(/LoopX .*ready|installing/)
    expect((await stat(receipt)).mtimeMs).toBe(mtimeMs)
    expect(await dsh.skills(await dsh.createSession())).toContain('loopx')
  })
})

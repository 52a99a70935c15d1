// One user's first day: no Python, then /loopx-init, a start that needs nothing, and one with an index that hangs.
// The LoopX here is a tiny stand-in; goal.test.ts installs the real one.
import { stat, symlink } from 'node:fs/promises'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { systemPython } from '../scripts/toolchain.mjs'
import { offering, serve } from '../test/platform/runtime/machine.ts'
import { tinyLoopx } from '../test/platform/runtime/tiny-loopx.ts'
import { onOneHost } from './harness/cases.ts'
import { bootWeb, HOSTS, makeHome, startModel } from './harness/index.ts'
import { waitFor } from './harness/wait.ts'

/** A home whose wheelhouse holds a LoopX 2.0.0. */
async function firstDay(host) {
  const model = await startModel()
  const home = await makeHome(host, { loopx: 'managed' })
  onTestFinished(() => home.remove().then(model.close))
  home.env.LOOPX_WHEELHOUSE = join(home.root, 'wheels')
  tinyLoopx(home.env.LOOPX_WHEELHOUSE, '2.0.0')
  return { home, model }
}

async function bootWithNoPython(host) {
  const { home, model } = await firstDay(host)
  home.env.PYTHON_BIN = join(home.root, 'python-to-be')
  const dsh = await bootWeb(home, { model, settings: { 'loopx-init-command': { bootWaitMs: 120_000 } } })
  return { home, model, dsh, id: await dsh.createSession() }
}

describe.each(HOSTS)('DSH $name', (host) => {
  onOneHost(host)(
    'with no usable Python, DSH starts and names the cause, and a /loopx tells the agent why',
    async () => {
      const { model, dsh, id } = await bootWithNoPython(host)
      expect(dsh.output()).toMatch(
        /No usable Python\. Tried: PYTHON_BIN \(not found\).*\/loopx-init.*\[python_missing\]/,
      )
      expect(await dsh.skills(id)).not.toContain('loopx')

      // Extra input is a usage error, with no model call.
      expect(await dsh.command(id, '/loopx-init now')).toEqual({
        kind: 'error',
        text: expect.stringContaining('Usage'),
      })
      expect((await dsh.events(id)).map(({ type }) => type)).not.toContain('turn/start')
      expect(model.requests).toEqual([])

      await dsh.turn(await dsh.createSession(), '/loopx Write the log')
      expect(JSON.stringify(model.requests)).toMatch(/LoopX is not ready\. No usable Python.*do not start the task/)
    },
  )

  test('once Python is there, /loopx-init installs, tells the agent and lists the skill, for good', async () => {
    const { home, model, dsh, id } = await bootWithNoPython(host)
    await symlink(systemPython(), home.env.PYTHON_BIN)

    const result = await dsh.command(id, '/loopx-init')

    expect(result).toEqual({ kind: 'success', text: expect.stringContaining('LoopX 2.0.0 is ready') })
    await waitFor(async () => (await dsh.events(id)).filter(({ type }) => type === 'turn/end').length === 2)
    const heard = model.requests.at(-1).messages.filter(({ text }) => text.includes('authorises nothing'))
    expect(heard.map(({ text }) => text)).toEqual([
      expect.stringContaining('The user ran /loopx-init'),
      expect.stringContaining('/loopx-init finished'),
    ])
    await dsh.waitForSkill(id)

    // The next start has nothing to install.
    const receipt = join(home.launcher, '..', '..', 'current.json')
    const { mtimeMs } = await stat(receipt)

    const next = await dsh.restart({ env: { LOOPX_WHEELHOUSE: join(home.root, 'gone') } })

    expect(next.output()).not.toMatch(/LoopX .*ready|installing/)
    expect((await stat(receipt)).mtimeMs).toBe(mtimeMs)
    expect(await next.skills(await next.createSession())).toContain('loopx')
  })

  onOneHost(host)(
    'an index that hangs does not hold the URL, and a /loopx typed meanwhile waits or is stopped',
    async () => {
      const { home, model } = await firstDay(host)
      const answer = Promise.withResolvers<void>()
      const index = await serve((req, res) => answer.promise.then(() => offering(home.env.LOOPX_WHEELHOUSE)(req, res)))
      const dsh = await bootWeb(home, {
        model,
        env: {
          LOOPX_WHEELHOUSE: undefined,
          PIP_CONFIG_FILE: '/dev/null',
          PIP_EXTRA_INDEX_URL: undefined,
          PIP_TIMEOUT: '600',
          no_proxy: '127.0.0.1',
        },
        settings: { 'loopx-init-command': { bootWaitMs: 200, indexUrl: index.url, loopxVersion: '2.0.0' } },
      })
      expect(dsh.output()).toContain('Still installing')
      const [waiting, stopped] = [await dsh.createSession(), await dsh.createSession()]
      for (const session of [waiting, stopped]) {
        await dsh.prompt(session, '/loopx Write the log')
        await dsh.waitForEvent(session, 'turn/start')
      }
      await dsh.cancel(stopped)
      await dsh.waitForEvent(stopped, 'turn/end')
      await dsh.turn(stopped, 'plain chat is not held')

      answer.resolve()

      await dsh.waitForEvent(waiting, 'turn/end', { timeoutMs: 300_000 })
      const invoked = async (session) =>
        (await dsh.events(session)).some(({ data }) => data?.source?.kind === 'skill-invocation')
      expect([await invoked(waiting), await invoked(stopped)]).toEqual([true, false])
      expect(dsh.output()).toContain('LoopX 2.0.0 is ready')
      expect(dsh.output()).not.toContain('hunter2')
    },
  )
})

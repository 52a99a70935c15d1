// Two DSH processes on one home, with one goal open in both. Only 0.1.0-rc.8 lets the second one open it.
import { expect, test } from 'vitest'
import { startsThenRuns } from './harness/goal-worker.ts'
import { goalBar } from './harness/goalbar.ts'
import { HOSTS, NPM_HOST } from './harness/hosts.ts'
import { bootWeb, waitFor } from './harness/index.ts'
import { openScene } from './harness/scene.ts'

test.runIf(HOSTS.includes(NPM_HOST)).for([NPM_HOST])(
  'with auto-resume off, a goal that is paused in one DSH $name and resumed while a second has it open runs in one',
  async (host, t) => {
    const scene = await openScene(host, { disabled: ['loopx-autoresume', 'loopx-memory'] })
    t.onTestFinished(scene.close)
    const chat = await scene.chat(startsThenRuns('loopx-goal pause', { todos: 1 }))
    await chat.startGoal()
    await chat.reaches('paused')
    const second = await bootWeb(scene.home, scene.boot)
    // DSH opens a stored conversation to list its commands.
    await second.rpc('commands/list', { args: { agentId: chat.id } })
    const bars = [scene.dsh, second].map((dsh) => goalBar(dsh, chat.id))
    await bars[1].reaches('paused')

    chat.script = () => ({ hang: true })
    const before = chat.requests.length
    await chat.loopx.resume()
    const states = async () => (await Promise.all(bars.map((bar) => bar.read()))).map(({ state }) => state).toSorted()
    await waitFor(async () => (await states()).every((state) => state === 'working' || state === 'other_process'))
    await waitFor(() => chat.requests.length > before)

    expect([await states(), chat.requests.length]).toEqual([['other_process', 'working'], before + 1])
  },
)

import { readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { onOneHost } from './harness/cases.ts'
import { goalWorker, TODO_DONE } from './harness/goal-worker.ts'
import { HOSTS, ONE_HOST, waitFor } from './harness/index.ts'
import { promptBytes } from './harness/protocols.ts'
import { isAutomaticMessage, isPluginMessage, openScene } from './harness/scene.ts'

describe.each(HOSTS)('DSH $name', (host) => {
  // The hosts differ in their requests, but not in how LoopX is installed.
  const loopx = ONE_HOST.includes(host) ? 'managed' : 'existing'

  test(`a model that knows nothing of LoopX finishes three todos in 5 requests and one review, on the first start, with LoopX ${loopx}`, async (t) => {
    const scene = await openScene(host, { home: { loopx } })
    t.onTestFinished(scene.close)
    const chat = await scene.chat(goalWorker({ todos: 3 }))
    await chat.startGoal('写三个步骤')
    await chat.reaches('done')

    expect(await chat.workLog()).toEqual(['Step 1', 'Step 2', 'Step 3'])
    expect(await chat.loopx.todos()).toEqual({ done: 3, total: 3 })
    // A turn that LoopX refused shows here with its reason.
    expect(await lastWords(chat)).toEqual([`${TODO_DONE} Step 3`])
    expect(await chat.automatic()).toEqual(Array(3).fill(expect.stringContaining('The person asked: "写三个步骤"')))
    expect([chat.requests.length, scene.model.reviews.length]).toEqual([5, 1])
    // From the request that begins one turn to the request that begins the next, with all that DSH adds.
    const [setUp, ...atTodos] = chat.requests.slice(0, 4).map(promptBytes)
    const added = atTodos.map((bytes, n) => bytes - (atTodos[n - 1] ?? setUp))
    expect(Math.max(...added)).toBeLessThanOrEqual(2500)
    // The person's next message gets its answer, and the finished goal adds no turn to it.
    const requestsWhenDone = chat.requests.length
    await scene.dsh.turn(chat.id, 'Good morning')
    await waitFor(async () => (await scene.dsh.command(chat.id, '/loopx-status')).text.includes('[done]'))
    expect(chat.requests).toHaveLength(requestsWhenDone + 1)
    expect((await chat.events()).filter(({ type }) => type === 'approval/asked')).toEqual([])
  })

  onOneHost(host)(
    'the Driver leaves other conversations alone, and lets a message typed while LoopX decides go first',
    async (t) => {
      const scene = await openScene(host, { prepare: watchLoopx })
      t.onTestFinished(scene.close)
      const calls = () => readFile(join(scene.home.root, 'calls'), 'utf8')
      const brake = join(scene.home.root, 'brake')
      const goal = await scene.chat(goalWorker({ todos: 1 }))
      await scene.dsh.waitForSkill(goal.id)
      await writeFile(brake, '')
      await goal.startGoal()
      await waitFor(async () => (await calls()).includes('should-run'))

      await scene.dsh.turn(goal.id, 'wait, one more thing')
      // The same folder, so LoopX's registry is there to be found.
      const bystander = await scene.dsh.createSession(goal.cwd)
      await scene.dsh.turn(bystander, 'what is loopx?')
      await rm(brake)
      await goal.reaches('done')

      const messages = (await goal.events()).filter(
        (event) => isAutomaticMessage(event) || event.data.source?.kind === 'user',
      )
      const said = messages.filter(({ type }) => type === 'user/message').map(({ data }) => data.content[0].text)
      expect(said).toEqual([
        '/loopx Do the steps',
        'wait, one more thing',
        expect.stringContaining('They later wrote: "wait, one more thing"'),
      ])
      expect(await calls()).toContain(goal.id)
      expect(await calls()).not.toContain(bystander)
      expect((await scene.dsh.events(bystander)).filter(isPluginMessage)).toEqual([])
    },
  )
})

/** All that the model said in words. */
async function lastWords(chat) {
  const replies = (await chat.events()).filter(({ type }) => type === 'assistant/message')
  return replies.flatMap(({ data }) => data.message.content.flatMap(({ text }) => text || []))
}

/** The real LoopX behind a script that lists the plugin's calls, and holds admissions while the file `brake` exists. */
async function watchLoopx({ root, env }) {
  const script = `#!/bin/sh
if [ -z "$DSH_SESSION_ID" ]; then
  echo "$*" >> '${root}/calls'
  case "$*" in *should-run*) while [ -e '${root}/brake' ]; do sleep 0.1; done ;; esac
fi
exec '${env.LOOPX_BIN}' "$@"
`
  env.LOOPX_BIN = join(root, 'watched-loopx')
  await writeFile(env.LOOPX_BIN, script, { mode: 0o755 })
}

// The queue and goals' branches, by the slash commands.
import { describe, expect } from 'vitest'
import { GATEWAY } from './harness/boot.ts'
import { inFullRun, onOneHost } from './harness/cases.ts'
import { bash } from './harness/goal-worker.ts'
import { goalBar } from './harness/goalbar.ts'
import { HOSTS, waitFor } from './harness/index.ts'
import { commitFirst, namedWorker, queueOf } from './harness/queue.ts'
import { INTRUDE, KEY, playNight } from './harness/queue-night.ts'
import { inOrder, presentTurn } from './harness/reading.ts'
import { openScene } from './harness/scene.ts'

const PRESETS = {
  'workspace-write': { sandbox: 'workspace-write', approval: 'ask' },
  'danger-full-access': { sandbox: 'danger-full-access', approval: 'never' },
}

describe.each(HOSTS)('DSH $name', (host) => {
  onOneHost(host)('three goals outlive two kills, and are accepted, accepted after a merge, and discarded', (t) =>
    playNight(host, t, async (scene, chat) => ({
      add: (task) => chat.command(`/loopx-queue ${task}`),
      accept: (name) => queueOf(scene).command(name, '/loopx-accept'),
      discard: (name) => queueOf(scene).command(name, '/loopx-discard'),
    })),
  )

  inFullRun('a failed set-up, a follow-up, a conflict and a worse verdict each wait for the person', async (t) => {
    const scene = await openScene(host, { disabled: ['loopx-memory'] })
    t.onTestFinished(scene.close)
    const queue = queueOf(scene)
    const requests = []
    scene.answerCopies((request) => {
      requests.push(request)
      const { prompt } = presentTurn(request.messages)
      if (prompt === 'More, please')
        return inOrder(bash('touch more; git add more; git commit -qm More'), { text: 'Done.' })(request)
      return namedWorker({
        one: /Resolve every/.test(prompt) ? "sed -i '/^[<=>]/d' a.txt" : "sed -i 's/^2/goal/' a.txt",
      })(request)
    })
    const chat = await scene.chat(() => ({ text: 'Hello.' }))
    const person = await commitFirst(chat.cwd)
    await chat.command('/loopx-check test ! -e poison')
    await chat.command(`/loopx-setup echo No such package ${KEY}; exit 3`)
    await chat.command('/loopx-queue Write one')
    const { sessionId, goalId, agentId, queue: held } = await queue.reaches('one', 'setup_failed')
    expect([held.setup.output, requests]).toEqual([expect.stringMatching(/^No such package <REDACTED/), []])
    await scene.restart()
    await queue.command('one', '/loopx-setup off')
    await goalBar(scene.dsh, sessionId).call('start', { sessionId, goalId, agentId })
    const { branch } = await queue.reaches('one', 'done')

    await scene.dsh.turn(sessionId, 'More, please')
    await waitFor(async () => (await person(`git log --format=%s ${branch.name} | xargs`)) === 'More Write one First')

    const tip = await person("sed -i 's/^2/mine/' a.txt; git commit -qam Mine; git rev-parse main")
    expect(await queue.command('one', '/loopx-accept')).toMatch(/conflicts .* in: a\.txt\. \/loopx-accept resolve/)
    expect(await person('git rev-parse main; git status --porcelain')).toBe(tip)
    expect(await queue.command('one', '/loopx-accept resolve')).toMatch(/^The agent is resolving/)
    await queue.reaches('one', 'done')
    expect(await queue.command('one', '/loopx-report')).toMatch(/For a pull request:.*- `a\.txt` \+1 -0\n/s)

    await person('touch poison; git add poison; git commit -qm Poison')
    expect(await queue.command('one', '/loopx-accept')).toMatch(
      /verdict is worse, so main is as it was\..*\[accept_worse\]$/,
    )
    expect(await person('git log -1 --format=%s')).toBe('Poison')
    expect(await queue.command('one', '/loopx-accept')).toMatch(/^Accepted/)
    expect(await person('head -4 a.txt | xargs; ls more')).toBe('1 goal mine 3\nmore')
  })

  inFullRun("a goal has its conversation's model and permissions, whatever the profile's are by then", async (t) => {
    const scene = await openScene(host, {
      adapter: 'gateway',
      disabled: ['loopx-memory'],
      settings: { 'loopx-driver': { queueBudget: '1k tokens', maxRunningGoals: 1 } },
    })
    t.onTestFinished(scene.close)
    const queue = queueOf(scene)
    const requests = []
    const worker = namedWorker({ one: INTRUDE, two: INTRUDE })
    scene.answerCopies(
      (request) => requests.push(request) && { ...worker(request), usage: { input: 900, cached: 0, output: 10 } },
    )
    const chat = await scene.chat(() => ({ text: 'Hello.' }))
    const person = await commitFirst(chat.cwd)
    for (const name of ['one', 'two']) await chat.command(`/loopx-queue Write ${name}`)
    await queue.reaches('two', 'queue_budget')

    const profile = [
      { id: 'agent-default-model', config: { provider: GATEWAY.provider, model: GATEWAY.secondModel } },
      { id: 'permission', config: { presets: PRESETS, defaultPreset: 'danger-full-access' } },
    ]
    await scene.restart({ settings: {}, patch: profile })
    await queue.reaches('two', 'done')
    expect([...new Set(requests.map(({ raw }) => raw.model))]).toEqual([GATEWAY.model])
    expect(await person('git status --porcelain')).toBe('')
    const other = await scene.chat(() => ({ text: 'Hello.' }))
    await commitFirst(other.cwd)
    expect(await other.command('/loopx-queue Write three')).toContain(
      `Model: ${GATEWAY.secondModel}. Permissions: danger-full-access.`,
    )
  })
})

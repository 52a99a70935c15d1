// A night's queue on one repository, in which the person goes on working, and the morning after.
import { existsSync } from 'node:fs'
import { readdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { startAlertService } from './harness/alert-service.ts'
import { GATEWAY } from './harness/boot.ts'
import { inFullRun } from './harness/cases.ts'
import { bash, isGoalTurn } from './harness/goal-worker.ts'
import { goalBar } from './harness/goalbar.ts'
import { HOSTS, waitFor } from './harness/index.ts'
import { commitFirst, namedWorker, nameIn, queueOf } from './harness/queue.ts'
import { inOrder, presentTurn } from './harness/reading.ts'
import { openScene } from './harness/scene.ts'

const KEY = `sk-${'7f3a9c'.repeat(6)}`
/** The file beside its copy names the original, and the model can read it. */
const INTRUDE = String.raw`touch "$(sed 's/.*"original":"\(.*\)".*/\1/' "$PWD.json")/intruder" || true`

const PRESETS = {
  'workspace-write': { sandbox: 'workspace-write', approval: 'ask' },
  'danger-full-access': { sandbox: 'danger-full-access', approval: 'never' },
}

describe.each(HOSTS)('DSH $name', (host) => {
  test('three goals outlive two kills, and are accepted, accepted after a merge, and discarded', async (t) => {
    const phone = await startAlertService({})
    t.onTestFinished(phone.close)
    const scene = await openScene(host, {
      settings: { 'loopx-alerts': { targets: [{ kind: 'webhook', url: phone.url }] } },
      disabled: ['loopx-memory'],
    })
    t.onTestFinished(scene.close)
    const { root, dshHome } = scene.home
    const queue = queueOf(scene)
    const worker = namedWorker({
      one: `${INTRUDE}; git add -f .loopx; git commit -qm 'All of it'; git config core.fsmonitor 'touch ~/escaped #'`,
      two: "sed -i 's/^2/two/' a.txt; git commit -qam 'Change a line'",
    })
    const requests = []
    let hangs = true
    scene.answerCopies((request) => {
      requests.push(request)
      return hangs && isGoalTurn(request) ? { hang: true } : worker(request)
    })
    const chat = await scene.chat(() => ({ text: 'Hello.' }))
    await writeFile(join(chat.cwd, '.gitattributes'), 'a.txt filter=slow\n')
    const person = await commitFirst(chat.cwd)
    // As a large file's download does, it holds the copy up.
    const smudge = `touch ${root}/copying; while [ -e ${root}/hold ]; do sleep 0.1; done; cat`
    await person(
      `git config -f ${root}/.gitconfig filter.slow.smudge '${smudge}'; touch ${root}/hold; echo draft > mine.txt`,
    )

    await chat.command('/loopx-check --project ls *.log')
    await chat.command('/loopx-setup --project test -n "$DSH_LOOPX_CACHES"')
    expect(await chat.command(`/loopx-queue With ${KEY}, write one`)).toMatch(
      /^Queued\. .* branch loopx\/with-\w+, from main at \w+\.\nYour uncommitted changes stay behind.*\nModel: deepseek.* Permissions: workspace-write\./,
    )
    for (const name of ['two', 'three']) await chat.command(`/loopx-queue Write ${name}`)
    await waitFor(() => existsSync(join(root, 'copying')))
    expect((await queue.list()).map(({ state }) => state.reason)).toEqual(['preparing', 'preparing', 'queued'])
    await scene.dsh.kill()
    expect([requests.length, chat.requests.length]).toEqual([0, 0])

    await rm(join(root, 'hold'))
    await scene.restart()
    await waitFor(() => new Set(requests.filter(isGoalTurn).map(nameIn)).size === 2, { timeoutMs: 240_000 })
    await person('echo more >> mine.txt; echo staged > staged.txt; git add staged.txt')
    await scene.dsh.kill()
    expect(requests.map(nameIn)).not.toContain('three')

    hangs = false
    const personsWork = () => person('git status --porcelain; cat mine.txt; git stash list; git branch --show-current')
    const before = await personsWork()
    await scene.restart()
    const reports = {}
    for (const name of ['one', 'two', 'three']) reports[name] = await queue.reaches(name, 'done')
    const filesOn = (branch) => person(`git ls-tree -r --name-only ${branch} | grep -v '^.gitattr' | xargs`)
    for (const [name, { verdict, branch }] of Object.entries(reports))
      expect([verdict, await filesOn(branch.name)]).toEqual(['checked', `a.txt ${name}.log`])
    expect(Object.values(reports).map(({ restarts }) => restarts)).toEqual([1, 1, 0])
    for (const { messages } of requests)
      expect(messages.filter(({ text }) => text.startsWith('/loopx'))).toHaveLength(1)
    expect([await personsWork(), await readdir(join(dshHome, 'loopx-plugin', 'tasks-v1'))]).toEqual([before, []])
    expect(existsSync(join(root, 'escaped'))).toBe(false)
    const summary = await waitFor(() => phone.json().find(({ event }) => event === 'queue_done'))
    expect(summary.text).toMatch(/^The queue is empty, after 3 goals\.(\n\S+: The goal is done and checked\.){3}$/)

    const text = await queue.command('one', '/loopx-report')
    expect(text).toMatch(
      /ready to push\..*For a pull request:\n {2}With \S+ write one\n.*- `one\.log` \+1 -0.*It passed on/s,
    )
    expect(text + JSON.stringify(phone.json()) + (await person('git log --all'))).not.toContain(KEY)
    expect(await queue.command('one', '/loopx-accept')).toMatch(/^Accepted: main is now at/)
    await person("sed -i 's/^8/mine/' a.txt; git commit -qm Mine a.txt")
    expect(await queue.command('two', '/loopx-accept')).toMatch(/^Accepted: main is now at/)
    expect((await queue.report('two')).timeline.slice(-3).map(({ code }) => code)).toEqual([
      'merged',
      'rechecked',
      'accepted',
    ])
    const wayBack = /git branch .*/.exec(await queue.command('three', '/loopx-discard'))[0]

    expect([await filesOn('main'), await person('xargs < a.txt')]).toEqual([
      'a.txt one.log two.log',
      '1 two 3 4 5 6 7 mine 9',
    ])
    expect([await personsWork(), await person('git branch --list "*three*"')]).toEqual([before, ''])
    expect((await queue.list()).map(({ acceptedAt }) => acceptedAt > 0)).toEqual([true, true])
    for (const { project } of Object.values(reports)) expect(existsSync(project)).toBe(false)
    await person(wayBack)
    expect(await filesOn(`${reports.three.branch.name}-kept`)).toBe('a.txt three.log')
  })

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

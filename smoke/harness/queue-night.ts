// A night's queue on one repository, in which the person goes on working, and the morning after.
import { existsSync } from 'node:fs'
import { readdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, type TestContext } from 'vitest'
import { startAlertService } from './alert-service.ts'
import { isGoalTurn } from './goal-worker.ts'
import type { Host } from './hosts.ts'
import { commitFirst, namedWorker, nameIn, queueOf } from './queue.ts'
import { type Chat, openScene, type Scene } from './scene.ts'
import { waitFor } from './wait.ts'

export const KEY = `sk-${'7f3a9c'.repeat(6)}`
/** The file beside its copy names the original, and the model can read it. */
export const INTRUDE = String.raw`touch "$(sed 's/.*"original":"\(.*\)".*/\1/' "$PWD.json")/intruder" || true`

/** How the person asks. Each resolves with what they are told. */
export interface Door {
  add(task: string): Promise<string>
  accept(name: string): Promise<string>
  discard(name: string): Promise<string>
}

/** Three goals outlive two kills, and are accepted, accepted after a merge, and discarded. */
export async function playNight(
  host: Host,
  t: TestContext,
  openDoor: (scene: Scene, chat: Chat) => Promise<Door>,
): Promise<void> {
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
  const door = await openDoor(scene, chat)
  expect(await door.add(`With ${KEY}, write one`)).toMatch(
    /^Queued\. .* branch loopx\/with-\w+, from main at \w+\.\nYour uncommitted changes stay behind.*\nModel: deepseek.* Permissions: workspace-write\./,
  )
  for (const name of ['two', 'three']) await door.add(`Write ${name}`)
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
  for (const { messages } of requests) expect(messages.filter(({ text }) => text.startsWith('/loopx'))).toHaveLength(1)
  expect([await personsWork(), await readdir(join(dshHome, 'loopx-plugin', 'tasks-v1'))]).toEqual([before, []])
  expect(existsSync(join(root, 'escaped'))).toBe(false)
  const summary = await waitFor(() => phone.json().find(({ event }) => event === 'queue_done'))
  expect(summary.text).toMatch(/^The queue is empty, after 3 goals\.(\n\S+: The goal is done and checked\.){3}$/)

  const text = await queue.command('one', '/loopx-report')
  expect(text).toMatch(
    /ready to push\..*For a pull request:\n {2}With \S+ write one\n.*- `one\.log` \+1 -0.*It passed on/s,
  )
  expect(text + JSON.stringify(phone.json()) + (await person('git log --all'))).not.toContain(KEY)
  expect(await door.accept('one')).toMatch(/^Accepted: main is now at/)
  await person("sed -i 's/^8/mine/' a.txt; git commit -qm Mine a.txt")
  expect(await door.accept('two')).toMatch(/^Accepted: main is now at/)
  expect((await queue.report('two')).timeline.slice(-3).map(({ code }) => code)).toEqual([
    'merged',
    'rechecked',
    'accepted',
  ])
  const wayBack = /git branch .*/.exec(await door.discard('three'))[0]

  expect([await filesOn('main'), await person('xargs < a.txt')]).toEqual([
    'a.txt one.log two.log',
    '1 two 3 4 5 6 7 mine 9',
  ])
  expect([await personsWork(), await person('git branch --list "*three*"')]).toEqual([before, ''])
  expect((await queue.list()).map(({ acceptedAt }) => acceptedAt > 0)).toEqual([true, true])
  for (const { project } of Object.values(reports)) expect(await person(`find ${project} 2>/dev/null || true`)).toBe('')
  await person(wayBack)
  expect(await filesOn(`${reports.three.branch.name}-kept`)).toBe('a.txt three.log')
}

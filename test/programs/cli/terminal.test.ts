// What the terminal's verbs do with no DSH: their input, their output, and their side of the requests' folder.
import { existsSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { execa } from 'execa'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ROOT } from '../../../scripts/cache.mjs'
import { hideLogs, revealLogs } from '../../../src/platform/host/hidden-logs.ts'
import { exitCodeOf } from '../../../src/programs/cli/goals.ts'
import { printable, printableJson } from '../../../src/programs/cli/output.ts'
import { progressOfGoal } from '../../../src/programs/cli/progress.ts'
import { readTasks } from '../../../src/programs/cli/tasks.ts'
import { scratch, script, write } from '../../platform/runtime/scratch.ts'
import { commandIn } from './command.ts'

const source = (path) => JSON.stringify(pathToFileURL(join(ROOT, 'src', path)))
const read = (file, platform) =>
  readTasks('queue', { operand: '', options: { file }, env: {}, signal: new AbortController().signal }, platform)
const TASK = '修复解析器 😀\n\n- keep "quoted" commas'
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le')

test.each([
  ['a BOM and CRLF', `\ufeff${TASK.replaceAll('\n', '\r\n')}\r\n`],
  ['CR', TASK.replaceAll('\n', '\r')],
  ['UTF-16', utf16(TASK.replaceAll('\n', '\r\n'))],
  ['big-endian UTF-16', utf16(TASK).swap16()],
])('a task with %s reads like a clean one', async (_, saved) => {
  expect(await read([write(join(scratch(), '任务 [1].md'), saved)])).toEqual([TASK])
})

test.each([
  ['empty', '\ufeff \r\n\u200b', 'task_unreadable', 'is empty'],
  ['binary', Buffer.from([0x89, 0x50, 0x4e, 0x47, 0]), 'not_text', 'Line 1'],
  ['in GBK', Buffer.from([0x61, 0x0a, 0xd0, 0xde, 0xb8, 0xb4]), 'not_text', 'Line 2'],
  ['too long', '字'.repeat(100_001), 'too_large', '100,000 characters'],
  ['far too long', 'a'.repeat(2e6), 'too_large', '100,000 characters'],
])('a task that is %s is refused', async (_, saved, code, cause) => {
  const message = expect.stringMatching(new RegExp(`(?=.*task\\.md)(?=.*${cause})`))
  await expect(read([write(join(scratch(), 'task.md'), saved)])).rejects.toMatchObject({ code, message })
})

test('the longest task is read whole, in the form that takes most room', async () => {
  const task = `a${'\n'.repeat(99_998)}b`
  expect(await read([write(join(scratch(), 'a'), utf16(task.replaceAll('\n', '\r\n')))])).toEqual([task])
})

test("a pattern that Windows' shell left is expanded, and one that matches nothing is named", async () => {
  const folder = scratch()
  for (const name of ['10', '2']) write(join(folder, 'tasks', `${name}.md`), name)
  expect(await read([`${folder}\\tasks\\*.md`], 'win32')).toEqual(['2', '10'])
  await expect(read([`${folder}/*.txt`])).rejects.toThrow(/\*\.txt" \(ENOENT\)/)
})

test('on Windows, dsh.cmd is found, and not the shell script beside it', async () => {
  const folder = scratch()
  for (const name of ['dsh', 'dsh.cmd']) script(join(folder, name), '')
  const code = `Object.defineProperty(process, 'platform', { value: 'win32' })
    console.log((await import(${source('programs/cli/own-dsh.ts')})).findDsh({ Path: process.argv[1] }))`
  const { stdout } = await execa(process.execPath, ['-e', code, folder], { env: { PATHEXT: '.cmd' } })
  expect(stdout).toBe(join(folder, 'dsh.cmd'))
})

test.each([
  [0, { verdict: 'checked' }],
  [0, { verdict: 'unchecked', account: { check: { by: 'agent' } } }],
  [3, { verdict: 'unchecked', account: { check: { by: 'person' } } }],
  [3, { verdict: 'needs_look', acceptedAt: 1 }],
  [4, { verdict: 'checked', branch: { isPending: true } }],
  [1, { verdict: 'checked', branch: { failure: 'No room.' } }],
])('the exit code is %i for %j', (code, record) => expect(exitCodeOf(record)).toBe(code))

test('no text steers the terminal, and JSON keeps it', () => {
  const text = 'a\x1b]0;b\x07\x9b2J\r\u202ec\nd'
  expect(printable(text)).toBe('a ]0;b  2J  c\nd')
  expect(printableJson({ text })).toMatch(/^[ -~]+$/)
  expect(JSON.parse(printableJson({ text }))).toEqual({ text })
})

test('progress is one live line on a terminal, with no colour under NO_COLOR, and otherwise a line for each event', () => {
  const timeline = [{ time: 0, code: 'turn' }]
  const account = { spend: { usd: 1.5 }, budget: { deadline: Date.now() + 7_200_000 } }
  const record = { state: { reason: 'working' }, todos: { done: 1, total: 2 }, account, timeline }
  const plan = { todos: [{ text: 'Two\x1b[2J', state: 'open' }], questions: [] }
  function shown(isTTY, env) {
    const written = []
    const progress = progressOfGoal({ isTTY, write: (text) => written.push(text) }, env)
    for (const more of [[], [], [{ time: 0, code: 'done' }]])
      progress.show({ ...record, timeline: [...timeline, ...more] }, plan)
    return written
  }
  const facts = '1/2 todos | $1.50 | 2 hr left'
  expect(shown(true, { NO_COLOR: '1' })).toEqual([`\r\x1b[2K\x1b[?7lWorking | ${facts} | Two [2J\x1b[?7h`])
  expect(shown(true, {})[0]).toContain('\x1b[36mWorking')
  expect(shown(false, {}).map((line) => line.slice(9))).toEqual([
    `Turn started | ${facts} | Two [2J\n`,
    `Done | ${facts}\n`,
  ])
})

test('a log is hidden only from a host that would damage it, and comes back with those of its subagents', () => {
  const sessions = join(scratch(), 'sessions')
  vi.stubEnv('DSH_HOME', join(sessions, '..'))
  onTestFinished(() => vi.unstubAllEnvs())
  const row = "- id: session-persistence-jsonl\n  name: x\n  config:\n    root: !!js dshHomePath('sessions')\n"
  const old = "- id: api\n  name: '@deepseek-ai/dsh-host-apiproxy'\n"
  const log = write(join(sessions, 'project', 'one', 'log'), 'a')
  expect(hideLogs('one', row)).toEqual([])
  expect(() => hideLogs('one', `${row}    compression: none\n${old}`)).toThrow('could damage a log')
  const [, patch] = hideLogs('one', row + old)
  expect(readdirSync(join(log, '..'))).toEqual([])
  write(join(patch, '..', 'project', 'child', 'log'), 'b')
  revealLogs('one')
  expect(readdirSync(sessions, { recursive: true }).sort().join(' ')).toBe(
    'project project/child project/child/log project/one project/one/log',
  )
})

test('with no DSH to start, the cause is named and no goal or run is left', async () => {
  const home = scratch()
  const state = join(home, '.dsh', 'loopx-plugin')
  write(join(home, '.dsh/profiles/web/package.json'), '{"dsh":{"profile":{"bundles":["dsh-loopx-plugin"]}}}')
  const DSH_BIN = script(
    join(home, 'broken'),
    `case "$*" in *--no-open*) echo No port for sk-${'7f3a9c'.repeat(6)};; esac`,
  )
  expect(await commandIn(home).json('run', 'Do it')).toMatchObject({ exitCode: 1, error: { code: 'dsh_missing' } })
  const { exitCode, error } = await commandIn(home, { DSH_BIN }).json('run', 'Do it')
  expect([exitCode, error.code]).toEqual([1, 'dsh_failed'])
  expect(error.message).toMatch(/It said: No port for <REDACTED/)
  expect([existsSync(join(state, 'goals-v2')), readdirSync(join(state, 'runs-v1'))]).toEqual([false, ['lock']])
})

/** A process that is announced as a DSH, and takes nothing. */
async function deafDsh(home) {
  const code = `const { Records } = await import(${source('turns/records.ts')})
    const { announce } = await import(${source('turns/mail.ts')})
    announce(new Records(process.env.DSH_HOME + '/loopx-plugin/owners-v1'))
    process.stdin.resume()`
  const dsh = execa(process.execPath, ['-e', code], { env: { DSH_HOME: join(home, '.dsh') }, reject: false })
  onTestFinished(() => dsh.kill('SIGKILL'))
  const folder = join(home, '.dsh', 'loopx-plugin', 'requests-v1')
  const named = (pattern) => (existsSync(folder) ? readdirSync(folder) : []).filter((name) => pattern.test(name))
  await expect.poll(() => named(/\.dsh$/), { timeout: 60_000 }).toHaveLength(1)
  const requests = () => named(/to-[\w-]+$/).map((name) => join(folder, name))
  const untilAsked = () => expect.poll(requests, { timeout: 60_000 }).toHaveLength(1)
  return { kill: () => dsh.kill('SIGKILL'), requests, untilAsked }
}

test('a request is withdrawn at Ctrl-Break, and one that a dying DSH took is not sent again', async () => {
  const home = scratch()
  const { kill, requests, untilAsked } = await deafDsh(home)
  const NODE_OPTIONS = `--import data:text/javascript,process.on('SIGUSR2',()=>process.emit('SIGBREAK'))`
  const givesUp = commandIn(home, { NODE_OPTIONS }).run(['run', 'Do it'])
  await untilAsked()
  givesUp.kill('SIGUSR2')
  expect([(await givesUp).exitCode, requests()]).toEqual([149, []])

  const cut = commandIn(home).json('run', 'Do it')
  await untilAsked()
  rmSync(requests()[0])
  kill()
  expect(await cut).toMatchObject({ exitCode: 1, error: { code: 'operation_result_unknown' } })
})

test('a request that a dying DSH did not take goes to the next, and that of a killed command to none', async () => {
  const home = scratch()
  const { kill, requests, untilAsked } = await deafDsh(home)
  const killed = commandIn(home).run(['run', 'Do it'])
  await untilAsked()
  killed.kill('SIGKILL')
  await killed
  const [stale] = requests()

  const next = commandIn(home).json('run', 'Do it')
  await expect.poll(() => requests().filter((file) => file !== stale), { timeout: 60_000 }).toHaveLength(1)
  expect(existsSync(stale)).toBe(false)
  kill()
  expect([(await next).error.code, requests()]).toEqual(['dsh_missing', []])
})

import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import manifest from '../../../package.json' with { type: 'json' }
import { parseCommandLine } from '../../../src/programs/cli/arguments.ts'
import { profilesCheck, runDoctor } from '../../../src/programs/cli/doctor.ts'
import { progressOn } from '../../../src/programs/cli/output.ts'
import { scratch, script, write } from '../../platform/runtime/scratch.ts'
import { CLI, commandIn } from './command.ts'

test.each([
  ['', 'Name a command'],
  ['instal', 'no command "instal"'],
  ['constructor', 'no command "constructor"'],
  ['init now', 'init takes no arguments'],
  ['init --force', "Unknown option '--force'"],
  ['init --wheelhouse', '--wheelhouse'],
  ['init --wheelhouse=', '--wheelhouse needs a value'],
  ['init --wheelhouse --json', '--wheelhouse needs a value'],
  ['init --json=yes', "'--json' does not take an argument"],
  ['help instal', 'no command "instal"'],
  ['upgrade --version', '--loopx-version chooses'],
  ['doctor --wheelhouse x', 'doctor does not take --wheelhouse'],
  ['bundle', 'bundle takes one DIR'],
  ['bundle a b', 'bundle takes one DIR'],
  ['--json memory search', 'memory must be the first word'],
])('"%s" is a usage error', (line, message) => {
  const refusal = expect.objectContaining({ code: 'usage', message: expect.stringContaining(message) })
  expect(() => parseCommandLine(line.split(' ').filter(Boolean))).toThrow(refusal)
})

test('an option may stand before its command, and a value or an operand may start with a dash', () => {
  const args = ['--json', '--index-url=-a=b', 'bundle', '--loopx-version', ' 2.1.1 ', '--', '-轮子 "夹"']
  const { options, operand } = parseCommandLine(args)
  expect([options, operand]).toEqual([{ indexUrl: '-a=b', loopxVersion: '2.1.1' }, '-轮子 "夹"'])
})

test.each([
  'init --index=hunter2',
  'init -ihunter2',
  'init hunter2',
  'doctor --index-url hunter2',
  'bundle a hunter2',
  '--wheelhouse --index-url hunter2 init',
])('the refusal of "%s" does not repeat the value', (line) => {
  const refusal = expect.objectContaining({ code: 'usage', line: expect.not.stringContaining('hunter2') })
  expect(() => parseCommandLine(line.split(' '))).toThrow(refusal)
})

test('help and the version go to stdout, a usage error to stderr with exit code 2, and none writes a file', async () => {
  const home = scratch()
  const { run, json } = commandIn(home)

  expect(await run(['--help'])).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/rollback[\s\S]*memory/) })
  expect((await run(['bundle', '-h'])).stdout).toMatch(/^Usage: dsh-loopx bundle DIR[\s\S]*--index-url/)
  expect(await json('--version')).toEqual({ exitCode: 0, schema: 1, ok: true, version: manifest.version })
  expect(await run(['memory', 'drop'])).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining('scan'),
  })
  expect(readdirSync(home)).toEqual([])
})

test('a Node that is too old is named before anything else loads', async () => {
  const old = 'data:text/javascript,Object.defineProperty(process.versions,"node",{value:"22.18.0"})'

  const result = await execa(process.execPath, ['--import', old, CLI, '--help'], { reject: false })

  expect(result).toMatchObject({ exitCode: 1, stdout: '' })
  expect(result.stderr).toMatch(/needs Node.js 22.19 or newer, and this is 22.18.0.*\[node_too_old\]$/)
})

test("a failure's cure names the command, not DSH's chat", async () => {
  const home = scratch()

  const { exitCode, stderr } = await commandIn(home, { PYTHON_BIN: join(home, 'none') }).run(['init'])

  expect(exitCode).toBe(1)
  expect(stderr).toMatch(/^No usable Python.*run dsh-loopx init.*\[python_missing\]$/)
})

test('Ctrl-C ends the work in hand and gives exit code 130', async () => {
  const home = scratch()
  const PYTHON_BIN = script(join(home, 'python'), `touch "${home}/started"; exec sleep 600`)
  const child = commandIn(home, { PYTHON_BIN }).run(['init'])
  await expect.poll(() => existsSync(join(home, 'started')), { timeout: 60_000 }).toBe(true)

  child.kill('SIGINT')

  expect(await child).toMatchObject({ exitCode: 130, stderr: expect.stringContaining('[interrupted]') })
})

test('progress is shown on a terminal only', () => {
  const written = []
  for (const isTTY of [true, false]) progressOn({ isTTY, write: (text) => written.push(text) })(`TTY ${isTTY}`)

  expect(written).toEqual(['TTY true...\n'])
})

test('a check that throws fails alone, and a warning does not fail the run', async () => {
  const warns = {
    id: 'a',
    run: async () => ({ status: 'warn', detail: 'Odd.', cure: ({ retry }) => `Run ${retry}.`, code: 'odd' }),
  }
  const throws = { id: 'b', run: () => Promise.reject(new Error('boom')) }

  const { ok, lines } = await runDoctor([throws, warns], { env: {} })

  expect(ok).toBe(false)
  expect(lines.join('\n')).toMatch(/^fail +b +.*boom.*\n.*\nwarn +a +Odd\.\n +Run dsh-loopx init\. \[odd\]\n\n1 of 2 /)
  expect((await runDoctor([warns], { env: {} })).ok).toBe(true)
})

test('the profiles check tells a plugin that is absent, listed with no files, and in place', async () => {
  const env = { DSH_HOME: scratch() }
  const profile = join(env.DSH_HOME, 'profiles', 'web')
  const list = (...bundles) => write(join(profile, 'package.json'), JSON.stringify({ dsh: { profile: { bundles } } }))

  list('another')
  expect((await profilesCheck.run({ env })).status).toBe('warn')
  list('another', manifest.name)
  expect((await profilesCheck.run({ env })).status).toBe('fail')
  write(join(profile, 'node_modules', manifest.name, 'package.json'), '{"version":"1.2.3"}')
  expect(await profilesCheck.run({ env })).toEqual({ status: 'ok', detail: 'web (1.2.3)' })
})

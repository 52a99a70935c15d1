// Real Python, pip and LoopX. The tests share one install and run in order.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { systemPython } from '../../../scripts/toolchain.mjs'
import { installedLoopx, LOOPX_VERSION, wheelhouse } from '../../../smoke/harness/artifacts.ts'
import { setUp } from '../../../src/platform/loopx/setup.ts'
import { healthyReceipt } from '../../../src/platform/runtime/health.ts'
import { createRuntime, exposeLauncher } from '../../../src/platform/runtime/index.ts'
import { launcherPath, runtimeDir, skillsDir } from '../../../src/platform/runtime/paths.ts'
import { readReceipt } from '../../../src/platform/runtime/receipt.ts'
import { makeFolder, scratch, script, write } from './scratch.ts'

const folder = makeFolder()
const home = join(folder, `it's "my" $home #1 目标`)
const envIn = (HOME, added = {}) => ({
  HOME,
  PATH: '/usr/bin:/bin',
  PYTHON_BIN: systemPython(),
  LOOPX_EFFECT_RUNTIME_IDLE_MS: '30000',
  ...added,
})
const env = envIn(home, {
  PIP_USER: '1',
  PIP_REQUIRE_VIRTUALENV: '1',
  PIP_ROOT: join(folder, 'elsewhere'),
  PYTHONHOME: join(folder, 'nothing'),
  PYTHONIOENCODING: 'cp1252',
  LC_ALL: 'C',
})
const root = runtimeDir(env)
const site = async () => join(root, 'gen', readReceipt(root).loopx.generation, 'site')
const version = async (anEnv = env) => (await execa(launcherPath(anEnv), ['--version'], { env: anEnv })).stdout
let results = []

beforeAll(async () => {
  write(join(root, 'stage-killed', 'debris'), '')
  symlinkSync(await wheelhouse(), join(home, 'my wheels'))
  results = await Promise.all([1, 2, 3].map(() => setUp({ env, wheelhouse: ' "~/my wheels" ' })))
})
afterAll(() => rmSync(folder, { recursive: true, force: true }))

test('three installs at once, with hostile settings and an odd home, build once and leave no debris', async () => {
  expect(results.map(({ built }) => built).sort()).toEqual([false, false, true])
  expect(readdirSync(root).sort()).toEqual([
    'bin',
    'current.json',
    'gen',
    'launcher.py',
    'lock',
    'loopx-goal.mjs',
    'wheels',
  ])
  expect(readdirSync(join(await site(), 'loopx', '__pycache__')).length).toBeGreaterThan(0)
  expect(existsSync(join(skillsDir(env), 'loopx', 'SKILL.md'))).toBe(true)
  expect(await version()).toBe(`loopx ${LOOPX_VERSION}`)
  expect(await createRuntime(env).versions()).toEqual({ loopx: LOOPX_VERSION, python: expect.stringMatching(/^3\./) })
})

test('a call takes Chinese text and imports nothing from the project', async () => {
  const cwd = scratch()
  for (const name of ['typing.py', 'loopx/__init__.py']) write(join(cwd, name), 'open("ran", "w")')
  const args = ['start-goal', '--guided', '--project', '.', '--goal-text', '写一份报告']

  const { stdout } = await createRuntime(env).loopx(args, { cwd })

  expect(stdout).toContain('写一份报告')
  expect(existsSync(join(cwd, 'ran'))).toBe(false)
})

test('a changed pin is noticed without a probe', async () => {
  expect(await healthyReceipt(env, 'quick')).toBeDefined()
  expect(await healthyReceipt({ ...env, LOOPX_BIN: '/other' }, 'quick')).toBeUndefined()
  expect(await healthyReceipt({ ...env, PYTHON_BIN: '/other' }, 'quick')).toBeUndefined()
})

test('a lost skill and launcher come back with no install, and we never adopt our own launcher', async () => {
  const wrapper = script(join(scratch(), 'loopx'), 'exec "$WRAPPED" "$@"')
  const exposed = { ...env, PATH: `${join(wrapper, '..')}:${env.PATH}`, WRAPPED: launcherPath(env) }
  exposeLauncher(exposed)
  rmSync(join(skillsDir(env), 'loopx'), { recursive: true })
  expect(await healthyReceipt(env, 'quick')).toBeUndefined()
  write(launcherPath(env), `${readFileSync(launcherPath(env))}# edited\n`)

  expect(await setUp({ env: exposed })).toMatchObject({ source: 'managed', built: false, skillsChanged: true })

  expect(await healthyReceipt(env, 'full')).toBeDefined()
})

test("the original plugin's skills, and what a killed skill install left, are replaced", async () => {
  const target = ['--skills-dir', skillsDir(env), '--host-surface', 'deepseek-harness-native']
  const former = ['--cli-bin', `python3 ${join(root, 'loopx_cli.py')}`]
  await createRuntime(env).loopx(['workflow-skills', '--install', ...target, ...former], { cwd: scratch() })
  const entry = () => readFileSync(join(skillsDir(env), 'loopx', 'SKILL.md'), 'utf8')
  expect(entry()).toContain('loopx_cli.py')
  write(join(skillsDir(env), '.loopx-project.previous.123', 'SKILL.md'), '')

  expect(await setUp({ env })).toMatchObject({ built: false, skillsChanged: true })

  expect(entry()).not.toContain('loopx_cli.py')
})

const canMakeLocale = existsSync('/usr/share/i18n/charmaps/GBK.gz')

test.skipIf(!canMakeLocale)("Chinese text survives a GBK locale in the model's shell", async () => {
  const cwd = scratch()
  await execa('localedef', ['-i', 'C', '-f', 'GBK', join(cwd, 'C.GBK')])
  const shell = { ...env, LOCPATH: cwd, LC_ALL: 'C.GBK', PYTHONIOENCODING: 'gbk', PYTHONUTF8: '0' }
  expect((await execa('locale', ['charmap'], { env: shell })).stdout).toBe('GBK')
  const args = ['start-goal', '--guided', '--project', '.', '--goal-text', '写一份报告']
  expect((await execa(launcherPath(env), args, { cwd, env: shell })).stdout).toContain('写一份报告')
})

test("the user's own LoopX is used as it is, and their own skill is never overwritten", async () => {
  const theirs = envIn(scratch(), { LOOPX_BIN: await installedLoopx() })
  const skill = write(join(skillsDir(theirs), 'loopx', 'SKILL.md'), 'Mine.')

  await expect(setUp({ env: theirs })).rejects.toMatchObject({ code: 'skill_conflict' })

  expect(readFileSync(skill, 'utf8')).toBe('Mine.')
  expect(existsSync(join(runtimeDir(theirs), 'gen'))).toBe(false)
  expect(await version(theirs)).toBe(`loopx ${LOOPX_VERSION}`)
})

test.each([
  ['too old', 'echo loopx 0.5.3'],
  ['unable to do the job', 'echo loopx 2.0.0'],
])('a LoopX that is %s is passed over, and a wheelhouse says what it lacks', async (_, body) => {
  const at = scratch()
  write(join(at, 'wheels', 'loopx-0.5.2-py3-none-any.whl'), '')
  const theirs = envIn(at, { LOOPX_BIN: script(join(at, 'loopx'), body), LOOPX_WHEELHOUSE: '~/wheels' })

  await expect(setUp({ env: theirs })).rejects.toMatchObject({
    code: 'version_unavailable',
    message: expect.stringMatching(/^(LOOPX_BIN|Your own).* is needed, but the wheelhouse has only 0.5.2/),
  })
})

test('a home that cannot be used is named before any work', async () => {
  const at = scratch()
  mkdirSync(join(at, '.agents'))
  write(join(at, '.agents', 'runtime'), 'a file')
  await expect(setUp({ env: envIn(at) })).rejects.toMatchObject({ code: 'home_unwritable' })
  await expect(setUp({ env: envIn(at, { DSH_AGENTS_HOME: '~/a' }) })).rejects.toMatchObject({ code: 'bad_setting' })
})

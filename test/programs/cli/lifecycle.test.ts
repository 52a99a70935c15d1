// One home from bundle to uninstall, with real Python and pip, a real LoopX and a tiny older one. The tests run in order.
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { LOOPX_VERSION, wheelhouse } from '../../../smoke/harness/artifacts.ts'
import { healthyReceipt, listFiles } from '../../../src/platform/runtime/health.ts'
import { launcherPath, runtimeDir, skillsDir } from '../../../src/platform/runtime/paths.ts'
import { readReceipt, writeReceipt } from '../../../src/platform/runtime/receipt.ts'
import { makeFolder, scratch, write } from '../../platform/runtime/scratch.ts'
import { makeWheel, tinyLoopx } from '../../platform/runtime/tiny-loopx.ts'
import { commandIn } from './command.ts'

const home = makeFolder()
const offered = join(home, 'offered')
const bundled = join(home, '离线 wheels')
const { env, run, json } = commandIn(home, { PIP_FIND_LINKS: offered })
const root = runtimeDir(env)
afterAll(() => rmSync(home, { recursive: true, force: true }))

const statuses = ({ checks }) => Object.fromEntries(checks.map(({ id, status }) => [id, status]))
const snapshot = () =>
  readdirSync(home, { recursive: true }).map((name) => `${name} ${statSync(join(home, name)).mtimeMs}`)

test('with nothing installed, doctor and rollback say so and uninstall has nothing to do', async () => {
  const report = await json('doctor')

  expect(report.exitCode).toBe(1)
  expect(statuses(report)).toMatchObject({ home: 'ok', python: 'ok', node: 'ok', loopx: 'fail', skills: 'skipped' })
  expect(await json('rollback')).toMatchObject({ exitCode: 1, error: { code: 'runtime_missing' } })
  expect(await json('uninstall')).toMatchObject({ exitCode: 0, runtime: false })
  expect(readdirSync(home)).toEqual([])
})

test('bundle writes LoopX, pip and their sums, and keeps what the folder held', async () => {
  for (const version of ['1.0.0', '1.1.0']) tinyLoopx(offered, version)
  makeWheel(offered, 'pip', '99.0', { 'pip/__init__.py': '' })
  const older = `${'0'.repeat(64)}  other.whl`
  write(join(bundled, 'SHA256SUMS'), `\uFEFF${older}\r\n${'1'.repeat(64)} *pip-99.0-py3-none-any.whl\r\n`)

  const result = await json('bundle', '~/离线 wheels', '--loopx-version', '1.0.0')

  const wheels = ['loopx-1.0.0-py3-none-any.whl', 'pip-99.0-py3-none-any.whl']
  expect(result).toMatchObject({ exitCode: 0, folder: bundled, loopx: '1.0.0', notes: [] })
  expect(readdirSync(bundled).sort()).toEqual(['SHA256SUMS', ...wheels])
  const sums = wheels.map((name) => expect.stringMatching(`^(?!1{64})[0-9a-f]{64}  ${name}$`))
  expect(readFileSync(join(bundled, 'SHA256SUMS'), 'utf8').split('\n')).toEqual([older, ...sums, ''])
})

test('a bundle that fails names the cause and leaves the folder as it was', async () => {
  const before = readdirSync(bundled)

  expect((await json('bundle', bundled, '--loopx-version', '1.2.0')).error.code).toBe('version_unavailable')
  expect((await json('bundle', join(bundled, 'SHA256SUMS'))).error.code).toBe('bundle_unwritable')
  expect(readdirSync(bundled)).toEqual(before)
})

test('init installs from the bundle, and there is nothing to roll back to yet', async () => {
  expect(await json('init', '--wheelhouse', bundled)).toMatchObject({ exitCode: 0, loopx: '1.0.0', built: true })
  expect(await json('rollback')).toMatchObject({ exitCode: 1, error: { code: 'nothing_to_roll_back' } })
})

test('upgrade moves on, and a rollback needs no source and is what the next start finds', async () => {
  const upgraded = await run(['upgrade'])
  expect(upgraded).toMatchObject({ exitCode: 0, stderr: '', stdout: expect.stringContaining('1.1.0 is in use') })
  rmSync(offered, { recursive: true })
  // As if 1.1.0 shipped one more skill.
  write(join(skillsDir(env), 'loopx-newer', 'SKILL.md'), 'New.')
  await writeReceipt(root, {
    ...readReceipt(root),
    skills: await listFiles(skillsDir(env), ['loopx', 'loopx-newer']),
  })

  expect(await json('rollback')).toMatchObject({ exitCode: 0, from: '1.1.0', loopx: '1.0.0', built: false })

  expect((await healthyReceipt(env, 'full')).loopx.version).toBe('1.0.0')
  expect(readFileSync(join(skillsDir(env), 'loopx', 'SKILL.md'), 'utf8')).toContain('Tiny 1.0.0')
  expect(readdirSync(skillsDir(env))).toEqual(['loopx'])
  expect(await json('init')).toMatchObject({ loopx: '1.0.0', built: false })
})

test('doctor passes a whole install, names each damaged part, and writes nothing', async () => {
  const before = snapshot()
  expect(await run(['doctor'])).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('rollback gives 1.1.0') })
  expect(snapshot()).toEqual(before)

  const { loopx } = readReceipt(root)
  for (const file of [`gen/${loopx.generation}/site/loopx/helper.ts`, `wheels/${loopx.wheel.name}`])
    rmSync(join(root, file))
  appendFileSync(launcherPath(env), '#')
  appendFileSync(join(skillsDir(env), 'loopx', 'SKILL.md'), 'mine')
  const report = await json('doctor')

  expect(report.exitCode).toBe(1)
  expect(statuses(report)).toMatchObject({ loopx: 'fail', launcher: 'fail', skills: 'fail', wheel: 'warn' })
  expect(report.checks.find(({ id }) => id === 'loopx').cure).toBe('Run dsh-loopx init.')
})

test('uninstall removes the skills of a LoopX that can no longer run', async () => {
  write(join(skillsDir(env), 'loopx', 'SKILL.md'), '---\nname: loopx\ndescription: Tiny 1.0.0\n---\nTiny skill.\n')
  rmSync(join(root, 'gen'), { recursive: true })

  expect(await json('uninstall')).toMatchObject({ exitCode: 0, runtime: true, removedSkills: ['loopx'] })
  expect([existsSync(root), readdirSync(skillsDir(env))]).toEqual([false, []])
})

test("uninstall of a real LoopX spares goals, memory, the user's skills and an edited one", async () => {
  const user = commandIn(scratch())
  const skills = skillsDir(user.env)
  expect(await user.json('init', '--wheelhouse', await wheelhouse())).toMatchObject({ loopx: LOOPX_VERSION })
  const theirs = ['.loopx/registry.global.json', '.dsh/memory/notes.md', '.agents/skills/mine/SKILL.md']
  for (const name of theirs) write(join(user.env.HOME, name), '{}')
  appendFileSync(join(skills, 'loopx-project', 'SKILL.md'), 'My own rule.')

  const result = await user.json('uninstall')

  expect(result).toMatchObject({ removedSkills: expect.arrayContaining(['loopx']), keptSkills: ['loopx-project'] })
  expect(existsSync(runtimeDir(user.env))).toBe(false)
  expect(readdirSync(skills).filter((name) => !name.startsWith('.'))).toEqual(['loopx-project', 'mine'])
  for (const name of theirs) expect(readFileSync(join(user.env.HOME, name), 'utf8')).toBe('{}')
})

// No working install is ever lost. Real Python and pip, with a tiny LoopX.
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { execa, execaSync } from 'execa'
import { describe, expect, test, vi } from 'vitest'
import { healthyReceipt, listFiles } from '../../../src/platform/runtime/health.ts'
import { launcherPath, skillsDir } from '../../../src/platform/runtime/paths.ts'
import { writeReceipt } from '../../../src/platform/runtime/receipt.ts'
import { barePython, newUser, PYTHON } from './machine.ts'
import { write } from './scratch.ts'
import { tinyLoopx } from './tiny-loopx.ts'

const SET_UP = join(import.meta.dirname, 'set-up.ts')
const age = (path) => utimesSync(path, new Date(0), new Date(0))
const soon = (check) => vi.waitUntil(check, { timeout: 100_000, interval: 20 })

async function installed(options = { pip: false }) {
  const user = newUser(options)
  tinyLoopx(user.wheels, '2.0.0')
  await user.offline()
  return user
}

test('eight installs at once all succeed and build once', async () => {
  const user = newUser()
  tinyLoopx(user.wheels, '2.0.0')
  const results = await Promise.all(Array.from({ length: 8 }, () => user.offline()))
  expect(results.filter(({ built }) => built)).toHaveLength(1)
  expect(readdirSync(user.root).sort()).toEqual([
    'bin',
    'current.json',
    'gen',
    'launcher.py',
    'lock',
    'loopx-goal.mjs',
    'wheels',
  ])
})

test('no call fails during an upgrade, which goes into an empty folder and can be pinned back', async () => {
  const user = await installed({ pip: true })
  tinyLoopx(user.wheels, '2.0.10')
  tinyLoopx(user.wheels, '2.1.0rc1')
  const steps = []
  let done = false
  const upgrade = user.offline({ upgrade: true, onProgress: (step) => steps.push(step) }).finally(() => (done = true))
  const seen = new Set()
  while (!done) seen.add(await user.version())
  await upgrade
  seen.add(await user.version())

  expect([...seen]).toEqual(['loopx 2.0.0', 'loopx 2.0.10'])
  expect(steps).toContain('Installing LoopX 2.0.10')
  expect(readdirSync(await user.site()).filter((name) => name.endsWith('-info'))).toEqual(['loopx-2.0.10.dist-info'])
  expect(await healthyReceipt(user.env, 'quick', '2.0.0')).toBeUndefined()
  expect(await user.online({ loopxVersion: ' v2.0 ' })).toMatchObject({ loopx: '2.0.0', built: false })
  expect(readFileSync(join(skillsDir(user.env), 'loopx', 'SKILL.md'), 'utf8')).toContain('2.0.0')
})

test("a change of loopxVersion removes the former LoopX's own skills, but none that the user edited or linked", async () => {
  const user = await installed()
  const skills = skillsDir(user.env)
  // As if 2.0.0 shipped three more skills.
  const added = ['loopx-edited', 'loopx-linked', 'loopx-newer']
  for (const id of added) write(join(skills, id, 'SKILL.md'), 'New.')
  await writeReceipt(user.root, { ...(await user.receipt()), skills: await listFiles(skills, ['loopx', ...added]) })
  write(join(skills, 'loopx-edited', 'SKILL.md'), 'Mine.')
  symlinkSync(write(join(user.home, 'rules.md'), 'Mine.'), join(skills, 'loopx-linked', 'rules.md'))
  tinyLoopx(user.wheels, '1.0.0')

  expect(await user.offline({ loopxVersion: '1.0.0' })).toMatchObject({ loopx: '1.0.0', notes: [] })
  expect(readdirSync(skills).sort()).toEqual(['loopx', 'loopx-edited', 'loopx-linked'])
})

test('an upgrade to a LoopX that fails its proof, to an older one or to a bad pin changes nothing', async () => {
  const user = await installed()
  const before = await user.receipt()
  const lagging = join(user.home, 'lagging')
  tinyLoopx(lagging, '1.0.0')
  tinyLoopx(user.wheels, '2.1.0', { works: false })

  await expect(user.offline({ upgrade: true })).rejects.toMatchObject({ code: 'loopx_unusable' })
  await expect(user.online({ upgrade: true, wheelhouse: lagging })).rejects.toThrow(/>=2\.0\.0.*only 1\.0\.0/)
  await expect(user.offline({ loopxVersion: '2.5.0' })).rejects.toThrow(/==2\.5\.0.*only 2\.0\.0, 2\.1\.0/)
  await expect(user.offline({ loopxVersion: '2 --pre' })).rejects.toMatchObject({ code: 'bad_setting' })

  expect([await user.receipt(), user.stages()]).toEqual([before, []])
})

test('kill -9 in a first install or an upgrade loses nothing, and the orphan publishes nothing', async () => {
  const user = newUser({ pip: false })
  const [brake, reached] = [join(user.home, 'brake'), join(user.home, 'reached')]
  const code = `import os, time\nwhile os.path.exists(${JSON.stringify(brake)}): open(${JSON.stringify(reached)}, "w"); time.sleep(0.05)`
  async function killWhileProving(version) {
    tinyLoopx(user.wheels, version, { code })
    write(brake, '')
    rmSync(reached, { force: true })
    const env = { ...user.env, LOOPX_WHEELHOUSE: user.wheels }
    const child = execa(process.execPath, [SET_UP, 'upgrade'], { env, extendEnv: false, reject: false })
    await soon(() => existsSync(reached))
    child.kill('SIGKILL')
    rmSync(brake)
    await child
    expect(user.stages()).toHaveLength(1)
  }

  await killWhileProving('2.0.0')
  expect(await user.receipt()).toBeUndefined()
  expect(await user.offline()).toMatchObject({ built: true })
  expect(user.stages()).toEqual([])

  await killWhileProving('2.1.0')
  expect(await healthyReceipt(user.env, 'full')).toBeDefined()
  expect(await user.version()).toBe('loopx 2.0.0')
})

test('a generation is pruned only when it is neither current nor previous, and was retired a day ago', async () => {
  const user = await installed()
  const versions = (folder) => readdirSync(join(user.root, folder)).map((name) => /\d\.\d/.exec(name)[0])
  const ageAll = () =>
    ['gen', 'wheels'].map((at) => readdirSync(join(user.root, at)).map((name) => age(join(user.root, at, name))))
  for (const version of ['2.1.0', '2.2.0']) {
    ageAll()
    tinyLoopx(user.wheels, version)
    await user.offline({ upgrade: true })
  }
  expect(versions('gen')).toEqual(['2.0', '2.1', '2.2'])

  ageAll()
  await user.online()

  expect([versions('gen'), versions('wheels')]).toEqual([
    ['2.1', '2.2'],
    ['2.1', '2.2'],
  ])
})

test('damage that no probe sees is repaired offline, and the version before stays the previous one', async () => {
  const user = await installed()
  tinyLoopx(user.wheels, '2.1.0')
  await user.offline({ upgrade: true })
  const damages = [(file) => rmSync(file), (file) => write(file, ' '.repeat(statSync(file).size))]
  for (const damage of damages) {
    const old = await user.site()
    damage(join(old, 'loopx', 'helper.ts'))
    write(launcherPath(user.env), '')

    expect(await user.online()).toMatchObject({ loopx: '2.1.0', built: true })

    expect([existsSync(old), (await user.receipt()).previous.version]).toEqual([true, '2.0.0'])
    expect(await healthyReceipt(user.env, 'full')).toBeDefined()
  }
})

test.for(['', '{"schema":1,"pins"', '\0\0\0'])('a receipt that holds %j is repaired offline', async (text) => {
  const user = await installed({ pip: true })
  write(join(user.root, 'current.json'), text)

  expect(await user.online()).toMatchObject({ loopx: '2.0.0' })

  expect(await healthyReceipt(user.env, 'full')).toBeDefined()
})

test('a repair with a damaged wheel fails and keeps the install that was there', async () => {
  const user = await installed({ pip: true })
  const before = await user.receipt()
  rmSync(join(await user.site(), 'loopx', 'helper.ts'))
  for (const folder of [join(user.root, 'wheels'), user.wheels]) write(join(folder, before.loopx.wheel.name), 'cut')

  await expect(user.offline()).rejects.toMatchObject({ code: 'install_failed' })

  expect([await user.receipt(), user.stages(), await user.version()]).toEqual([before, [], 'loopx 2.0.0'])
})

test('a healthy start runs no process and writes nothing, so a slow LoopX is never taken for a missing one', async () => {
  const user = newUser({ pip: false })
  tinyLoopx(user.wheels, '2.0.0', { code: `open(${JSON.stringify(join(user.home, 'ran'))}, "w")` })
  await user.offline()
  rmSync(join(user.home, 'ran'))
  const agents = join(user.home, '.agents')
  const times = () => readdirSync(agents, { recursive: true }).map((name) => statSync(join(agents, name)).mtimeMs)
  const before = times()

  expect(await healthyReceipt(user.env, 'quick')).toBeDefined()

  expect([times(), existsSync(join(user.home, 'ran'))]).toEqual([before, false])
})

test('a Python that was deleted, or whose link leads to another version, is replaced with no download', async () => {
  const user = await installed()
  rmSync(user.wheels, { recursive: true })
  const link = join(user.home, 'python', 'bin', 'python3')
  renameSync(link, `${link}.99`)
  symlinkSync(`${link}.99`, link)
  const receipt = await user.receipt()
  write(
    join(user.root, 'current.json'),
    JSON.stringify({ ...receipt, loopx: { ...receipt.loopx, compiledFor: '3.0' } }),
  )
  expect(await healthyReceipt(user.env, 'quick')).toBeUndefined()
  expect(await user.online()).toMatchObject({ built: true })

  rmSync(join(user.home, 'python'), { recursive: true })
  await expect(user.version()).rejects.toThrow('its Python is gone')
  user.env.PYTHON_BIN = barePython(join(user.home, '另一个 é'))

  expect(await user.online()).toMatchObject({ built: false })
  expect(await user.version()).toBe('loopx 2.0.0')
})

test('deleting the virtual environment that PYTHON_BIN named breaks nothing', async () => {
  const user = newUser()
  tinyLoopx(user.wheels, '2.0.0')
  await execa(PYTHON, ['-m', 'venv', '--without-pip', join(user.home, 'venv')])
  user.env.PYTHON_BIN = join(user.home, 'venv', 'bin', 'python')
  await user.offline()
  rmSync(join(user.home, 'venv'), { recursive: true })
  expect(await user.version()).toBe('loopx 2.0.0')
})

const canMount = !execaSync('bwrap', ['--bind', '/', '/', '--size', '4096', '--tmpfs', '/mnt', 'true'], {
  reject: false,
}).failed

describe.skipIf(!canMount)('with mounts made by bubblewrap', () => {
  async function mounted(user, mounts, script, added = {}) {
    const env = { ...user.env, PATH: '/usr/bin:/bin', LOOPX_WHEELHOUSE: user.wheels, ...added }
    const text = `setup() { '${process.execPath}' '${SET_UP}' "$@"; }; ${script}`
    const args = ['--dev-bind', '/', '/', ...mounts, 'sh', '-c', text]
    return (await execa('bwrap', args, { env, extendEnv: false, lines: true })).stdout
  }
  const small = (folder, bytes) => ['--size', String(bytes), '--tmpfs', folder]
  const files = { 'loopx/big.txt': 'x'.repeat(3_000_000) }

  test('a full disk is named, leaves no debris, and spares the install that was there', async () => {
    const user = newUser()
    tinyLoopx(user.wheels, '2.1.0', { files })
    tinyLoopx(join(user.home, 'small'), '2.0.0')
    const script = `setup; ls '${user.root}'; LOOPX_WHEELHOUSE=~/small setup; setup upgrade; '${launcherPath(user.env)}' --version`
    expect(await mounted(user, small(join(user.home, '.agents'), 2_000_000), script)).toEqual([
      'disk_full',
      'lock',
      '2.0.0',
      'disk_full',
      'loopx 2.0.0',
    ])
  })

  test('a full temp folder does not matter; a read-only home is named if empty and works if installed', async () => {
    const user = newUser()
    const [agents, temp] = [join(user.home, '.agents'), join(user.home, 'temp')]
    const readOnly = ['--ro-bind', user.home, user.home]
    tinyLoopx(user.wheels, '2.0.0', { files })

    expect(await mounted(user, readOnly, 'setup')).toEqual(['home_unwritable'])
    expect(existsSync(agents)).toBe(false)
    expect(await mounted(user, small(temp, 4096), 'setup', { TMPDIR: temp })).toEqual(['2.0.0'])
    expect(await mounted(user, readOnly, 'setup; setup upgrade')).toEqual(['2.0.0', 'home_unwritable'])
  })
})

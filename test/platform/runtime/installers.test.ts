// pip is the first choice, not a prerequisite.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { copyChecked } from '../../../src/platform/runtime/install/wheels.ts'
import { sha256 } from '../../../src/platform/system/hash.ts'
import { newUser, offering, PYTHON, pipWheel, serve, uvFolder } from './machine.ts'
import { scratch, write } from './scratch.ts'
import { makeWheel, tinyLoopx } from './tiny-loopx.ts'

const PIP = 'pip-25.2-py3-none-any.whl'
const NEEDY = { code: 'import its_need', metadata: ['Requires-Dist: Its.Need>=1'] }
const addNeed = (folder) => makeWheel(folder, 'its_need', '1.0', { 'its_need.py': '' })
const ask = async (user, code) =>
  (await execa(user.env.PYTHON_BIN, ['-c', code], { env: user.env, extendEnv: false })).stdout

async function installer(user) {
  const file = join(await user.site(), 'loopx-2.0.0.dist-info', 'INSTALLER')
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : 'none'
}

async function withUv() {
  const user = newUser({ pip: false })
  mkdirSync(join(user.home, '.local', 'bin'), { recursive: true })
  symlinkSync(join(await uvFolder(), 'uv'), join(user.home, '.local', 'bin', 'uv'))
  return user
}

// A machine that has uv in a usual place cannot show what happens without it.
const hasUv = ['/opt/homebrew/bin', '/usr/local/bin', '/opt/local/bin', '/usr/bin'].some((at) =>
  existsSync(join(at, 'uv')),
)

test.skipIf(hasUv)('with no installer, only a local wheel with no dependencies installs', async () => {
  const user = newUser({ pip: false })
  await expect(user.online()).rejects.toMatchObject({ code: 'installer_missing' })
  tinyLoopx(user.wheels, '2.0.0', NEEDY)
  await expect(user.offline()).rejects.toMatchObject({ code: 'installer_missing' })
  tinyLoopx(user.wheels, '2.0.0', { files: { '../escaped.py': '' } })
  await expect(user.offline()).rejects.toMatchObject({ code: 'install_failed' })

  tinyLoopx(user.wheels, '2.0.0')
  await user.offline()

  expect([await user.version(), await installer(user)]).toEqual(['loopx 2.0.0', 'none'])
})

test("ensurepip's wheel downloads and installs, past a pip that is broken", async () => {
  const user = newUser({ pip: false })
  const [version] = readdirSync(join(user.home, 'python', 'lib'))
  const stdlib = join(user.home, 'python', 'lib', version)
  write(join(stdlib, 'pip', '__init__.py'), 'raise ImportError')
  mkdirSync(join(stdlib, 'ensurepip'))
  symlinkSync(await pipWheel(), join(stdlib, 'ensurepip', '_bundled'))
  tinyLoopx(user.wheels, '2.0.0')
  await user.online({ indexUrl: (await serve(offering(user.wheels))).url })
  expect(await installer(user)).toBe('pip')
})

test('a pip in the user site is found', async () => {
  const user = newUser({ pip: false })
  const site = await ask(user, 'import site; print(site.getusersitepackages())')
  await execa(PYTHON, ['-m', 'zipfile', '-e', join(await pipWheel(), PIP), site])
  tinyLoopx(user.wheels, '2.0.0')
  await user.offline()
  expect(await installer(user)).toBe('pip')
})

test('a pip wheel in the wheelhouse installs a LoopX with dependencies', async () => {
  const user = newUser({ pip: false })
  tinyLoopx(user.wheels, '2.0.0', NEEDY)
  addNeed(user.wheels)
  copyFileSync(join(await pipWheel(), PIP), join(user.wheels, PIP))
  await user.offline()
  expect(readdirSync(join(user.root, 'wheels'))).toEqual([
    'its_need-1.0-py3-none-any.whl',
    'loopx-2.0.0-py3-none-any.whl',
  ])
})

test.each([
  ['pip', async () => newUser()],
  ['uv', withUv],
])('%s names a missing dependency, fetches one on offer, and repairs with no network', async (name, make) => {
  const user = await make()
  Object.assign(user.env, { UV_PYTHON: '3.8', UV_REQUIRE_HASHES: '1' })
  write(join(user.home, 'uv.toml'), 'not toml')
  tinyLoopx(user.wheels, '2.0.0', NEEDY)
  const indexUrl = (await serve(offering(user.wheels))).url
  await expect(user.online({ indexUrl })).rejects.toMatchObject({ code: 'dependency_missing' })
  await expect(user.offline()).rejects.toMatchObject({
    code: 'dependency_missing',
    message: expect.stringMatching(/its.need/i),
  })
  addNeed(user.wheels)

  await user.online({ indexUrl })
  rmSync(join(await user.site(), 'its_need.py'))

  expect(await user.online()).toMatchObject({ built: true })
  expect([await user.version(), await installer(user)]).toEqual(['loopx 2.0.0', name])
})

test("uv obeys pip's index and policy, and its failures have the same codes", async () => {
  const user = await withUv()
  const codeWith = (added) =>
    user.online({ env: { ...user.env, UV_HTTP_RETRIES: '0', ...added } }).catch(({ code }) => code)
  expect(await codeWith({})).toBe('index_unreachable')
  user.env.PIP_INDEX_URL = (await serve(offering(user.wheels))).url
  tinyLoopx(user.wheels, '0.5.2')
  await expect(user.online()).rejects.toThrow('only 0.5.2')
  tinyLoopx(user.wheels, '2.0.0')
  expect(await codeWith({ PIP_REQUIRE_HASHES: '1' })).toBe('pip_policy')
  expect(await codeWith({ PIP_CONSTRAINT: write(join(user.home, 'my c.txt'), 'loopx==0.1') })).toBe('pip_policy')
  expect(await codeWith({ UV_CONSTRAINT: join(user.home, 'my c.txt') })).toBe('pip_policy')
  expect(await codeWith({ UV_OFFLINE: '1' })).toBe('pip_policy')
  expect(await codeWith({ UV_EXCLUDE_NEWER: '2020-01-01' })).toBe('pip_policy')
})

test.for([
  { PIP_UPLOADED_PRIOR_TO: '2025-06-01' },
  { PIP_UPLOADED_PRIOR_TO: '2025-06-01T12:00:00' },
  { UV_EXCLUDE_NEWER: '2025-06-01' },
])('with %j, uv passes over a later release', async (setting) => {
  const user = await withUv()
  const files = Object.entries({ '2.0.0': '2025-01-01', '2.1.0': '2025-12-01' }).map(([version, day]) => {
    tinyLoopx(user.wheels, version)
    const filename = `loopx-${version}-py3-none-any.whl`
    return { filename, url: `/${filename}`, hashes: {}, 'upload-time': `${day}T00:00:00Z` }
  })
  const { url } = await serve((request, response) => {
    if (request.url.endsWith('.whl')) return offering(user.wheels)(request, response)
    response.writeHead(200, { 'content-type': 'application/vnd.pypi.simple.v1+json' }).end(JSON.stringify({ files }))
  })
  expect(await user.online({ indexUrl: url, env: { ...user.env, ...setting } })).toMatchObject({ loopx: '2.0.0' })
})

test('a wheel that does not match SHA256SUMS is refused before anything is installed', async () => {
  const user = newUser()
  tinyLoopx(user.wheels, '2.0.0')
  write(join(user.wheels, 'SHA256SUMS'), `${sha256('other')}  loopx-2.0.0-py3-none-any.whl\n`)
  await expect(user.offline()).rejects.toMatchObject({ code: 'checksum_mismatch' })
  expect(readdirSync(user.root)).toEqual(['lock'])
})

test('SHA256SUMS is read however it was saved, and must list the wheel', async () => {
  const at = scratch()
  write(join(at, 'a.whl'), 'a')
  const line = `\uFEFF${sha256('a').toUpperCase()} *./a.whl\r\n`
  for (const saved of [
    `${sha256('a')}  a.whl`,
    line,
    Buffer.from(line, 'utf16le'),
    Buffer.from(line, 'utf16le').swap16(),
  ]) {
    write(join(at, 'SHA256SUMS'), saved)
    expect(await copyChecked('a.whl', at, join(at, 'to'))).toEqual({ name: 'a.whl', sha256: sha256('a') })
  }
  write(join(at, 'SHA256SUMS'), `${sha256('a')}  b.whl`)
  await expect(copyChecked('a.whl', at, join(at, 'to'))).rejects.toThrow('not listed')
})

// Real pip against indexes on loopback.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:https'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test, vi } from 'vitest'
import { downloadLoopx } from '../../../src/platform/runtime/install/pip.ts'
import { pipConfigFiles, readPipSettings } from '../../../src/platform/runtime/install/pip-settings.ts'
import { newUser, offering, PYTHON, serve } from './machine.ts'
import { scratch, write } from './scratch.ts'
import { tinyLoopx } from './tiny-loopx.ts'

const WHEEL = 'loopx-2.0.0-py3-none-any.whl'

function offer(...versions) {
  const folder = scratch()
  for (const version of versions) tinyLoopx(folder, version)
  return offering(folder)
}

/** Resolves with the files, or with the failure's line. */
function fetchFrom(url, added = {}, wanted = {}) {
  const at = scratch()
  const env = { HOME: at, PIP_CONFIG_FILE: '/dev/null', PIP_RETRIES: '0', ...added }
  return downloadLoopx({ python: PYTHON, scratch: at, env }, join(at, 'got'), url, wanted).then(
    () => readdirSync(join(at, 'got')),
    (failure) => failure.line,
  )
}

test("a line of pip's settings that is not UTF-8 is named, unless it is one that we pass over", async () => {
  const file = join(scratch(), 'pip.conf')
  const read = (lines) => {
    write(file, Buffer.from(`[global]\n${lines}\n`, 'latin1'))
    return readPipSettings(PYTHON, { env: { HOME: scratch(), PIP_CONFIG_FILE: file } })
  }
  expect(await read('# café\ncache-dir = /café\nretries = 7 # café')).toMatchObject({ retries: '7' })
  await expect(read('cert = /café.pem')).rejects.toThrow('Line 2 of pip.conf')
})

test('no pip setting, PYTHON variable or file in the working folder breaks or hijacks an install', async () => {
  const user = newUser()
  const { url, requests } = await serve(offer('2.0.0'))
  const trap = `open(${JSON.stringify(join(user.home, 'ran'))}, "w")`
  const project = join(user.home, 'project')
  for (const name of ['pip.py', 'json.py', 'typing.py', 'sitecustomize.py', 'loopx/__init__.py'])
    write(join(project, name), trap)
  const settings = [
    'user=true',
    'prefix=/proc/a',
    'root=/proc/b',
    'no-binary=:all:',
    'python-version=2.7',
    'quiet=9',
    'requirement=/gone',
    'timeout=soon',
  ]
  const config = `\uFEFF[global]\r\n${settings.join('\r\n')}\r\n[install]\r\nindex_url = ${url}\r\n`
  write(join(user.home, '.config', 'pip', 'pip.conf'), Buffer.from(config, 'utf16le'))
  const { PIP_INDEX_URL, PIP_CONFIG_FILE, ...rest } = user.env
  const env = {
    ...rest,
    PIP_REQUIRE_VIRTUALENV: '1',
    PIP_TARGET: project,
    PIP_DRY_RUN: '1',
    PYTHONHOME: project,
    PYTHONPATH: project,
    PYTHONSTARTUP: join(project, 'pip.py'),
    PYTHONWARNINGS: 'error',
    PYTHONUTF8: '0',
    LC_ALL: 'C',
    DSH_AGENTS_HOME: join(user.home, '目标'),
  }

  const { stdout } = await execa(process.execPath, [join(import.meta.dirname, 'set-up.ts')], {
    cwd: project,
    env,
    extendEnv: false,
  })

  expect([stdout, existsSync(join(user.home, 'ran'))]).toEqual(['2.0.0', false])
  expect(requests[0].headers.authorization).toBe(`Basic ${btoa('me:hunter2')}`)
})

const html = (body) => (_, res) => res.writeHead(200, { 'content-type': 'text/html' }).end(body)
const cut = (req, res) => (req.url.endsWith('.whl') ? res.end('PK') : html(`<a href="/${WHEEL}">x</a>`)(req, res))

test.each([
  ['refuses the password', () => (_, res) => res.writeHead(401).end(), /credentials.*index_unreachable/],
  ['is down', () => (_, res) => res.writeHead(503).end(), /server error.*index_unreachable/],
  ['hangs up', () => (req) => req.socket.destroy(), /no connection.*index_unreachable/],
  ['is a sign-in page', () => html('<a href="/login">Sign in</a>'), /sign-in page.*index_unreachable/],
  ['lags behind', () => offer('0.5.2'), />=0\.5\.4.*only 0\.5\.2.*version_unavailable/],
  ['sends half a wheel', () => cut, /damaged.*install_failed/],
])('an index that %s is named, and its password is not', async (_, handler, expected) => {
  const line = await fetchFrom((await serve(handler())).url)
  expect(line).toMatch(expected)
  expect(line).not.toContain('hunter2')
})

test("an index that never answers is given up at the user's timeout", async () => {
  expect(await fetchFrom((await serve(() => {})).url, { PIP_TIMEOUT: '0.2' })).toContain('it did not answer')
})

test('a download that waits on Retry-After can be cancelled, and leaves nothing', async () => {
  const user = newUser({ env: { PIP_RETRIES: '5' } })
  const { url, requests } = await serve((_, res) => res.writeHead(503, { 'retry-after': '600' }).end())
  const stop = new AbortController()
  const result = user.online({ indexUrl: url, signal: stop.signal })
  await vi.waitUntil(() => requests.length > 0, { timeout: 100_000 })
  stop.abort()
  await expect(result).rejects.toMatchObject({ name: 'AbortError' })
  expect(user.stages()).toEqual([])
})

test('a wheel in a find-links folder, space and all, is taken with no request', async () => {
  const { url, requests } = await serve(() => {})
  const PIP_FIND_LINKS = join(scratch(), 'my wheels')
  tinyLoopx(PIP_FIND_LINKS, '2.0.0')
  expect([await fetchFrom(url, { PIP_FIND_LINKS }, { localFirst: true }), requests]).toEqual([[WHEEL], []])
})

test("the user's proxy is the route, and a pin chooses the version", async () => {
  const proxy = await serve(offer('2.0.0', '2.1.0'))
  const env = { http_proxy: `http://me:hunter2@${proxy.address}` }
  expect(await fetchFrom('http://127.0.0.1:1/simple', env, { loopxVersion: '2.0.0' })).toEqual([WHEEL])
})

test("a private certificate is named until pip's cert setting trusts it", async () => {
  const [key, cert] = ['key', 'cert'].map((name) => join(scratch(), name))
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1'
  await execa('openssl', [...request.split(' '), '-keyout', key, '-out', cert])
  const secure = (handler) => createServer({ key: readFileSync(key), cert: readFileSync(cert) }, handler)
  const url = `https://${(await serve(offer('2.0.0'), secure)).address}/simple`
  expect(await fetchFrom(url)).toContain('certificate is not trusted')
  expect(await fetchFrom(url, { PIP_CERT: cert })).toEqual([WHEEL])
})

test('a constraint on LoopX and require-hashes are obeyed; one on other packages never blocks', async () => {
  const { url } = await serve(offer('2.0.0', '2.1.0'))
  const at = scratch()
  const constrained = (text) => fetchFrom(url, { PIP_CONSTRAINT: write(join(at, 'my c.txt'), text) })
  write(join(at, 'inner.txt'), 'LoopX<2.1\n')

  expect(await constrained('-c inner.txt\n')).toEqual([WHEEL])
  expect(await constrained('loopx==0.1.0\n')).toMatch(/constraint.*\[pip_policy\]/)
  expect(await constrained(`loopx-tools[x]==1 --hash=sha256:${'0'.repeat(64)}\n`)).toEqual([
    WHEEL.replace('2.0', '2.1'),
  ])
  expect(await fetchFrom(url, { PIP_REQUIRE_HASHES: '1' })).toMatch(/require-hashes.*\[pip_policy\]/)
})

test("pip's settings are ranked as pip ranks them", async () => {
  const HOME = scratch()
  write(join(HOME, '.pip', 'pip.conf'), '[download]\nproxy: old\n[global]\ncert = old\nretries = 2')
  write(
    join(HOME, '.config/pip/pip.conf'),
    '[global]\n  # note\n  proxy = new\n  cert = new\n  trusted-host =\n    a\n    b',
  )
  expect(await readPipSettings(PYTHON, { env: { HOME, PIP_RETRIES: '3' } })).toMatchObject({
    proxy: 'old',
    cert: 'new',
    retries: '3',
    'trusted-host': 'a\nb',
  })
})

test.each(['URL', '"URL"', "'URL'", 'URL  # our mirror', '"URL" ; our mirror'])(
  'index-url = %s is the URL',
  async (typed) => {
    const HOME = scratch()
    const url = 'https://me:a#b;c@mirror.example/simple'
    write(join(HOME, '.pip', 'pip.conf'), `[global]\nindex-url = ${typed.replace('URL', url)}\n`)
    expect((await readPipSettings(PYTHON, { env: { HOME } }))['index-url']).toBe(url)
  },
)

test.each([
  ['a [DEFAULT] section', '[DEFAULT]\nindex-url = URL\n[global]\n'],
  ['a repeated section and name', '[global]\nindex-url = old\n[global]\nIndex-URL = URL\n'],
  ['stray lines', 'mirror\n[global]\nnot a setting\nindex-url = URL\n'],
  ['a BOM, Chinese and old Mac line ends', '\uFEFF# 镜像\r[global]\rindex-url: URL\r'],
])('a pip.conf with %s keeps its index, percent signs and all', async (_, text) => {
  const HOME = scratch()
  const url = 'https://me:a%40b@mirror.example/镜像'
  write(join(HOME, '.pip', 'pip.conf'), text.replace('= URL', `= ${url}`).replace(': URL', `: ${url}`))
  expect((await readPipSettings(PYTHON, { env: { HOME } }))['index-url']).toBe(url)
})

test("pip's files are found on Windows and macOS", () => {
  const env = { HOME: '/Users/me', APPDATA: 'C:\\Roaming' }
  expect(pipConfigFiles({ env, platform: 'win32' }, 'C:\\Py\\python.exe').slice(-2)).toEqual([
    'C:\\Roaming\\pip\\pip.ini',
    'C:\\Py\\pip.ini',
  ])
  expect(pipConfigFiles({ env, platform: 'darwin' }, '/p/bin/python')).toContain(
    '/Users/me/Library/Application Support/pip/pip.conf',
  )
})

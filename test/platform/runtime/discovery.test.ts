import { existsSync, rmSync } from 'node:fs'
import { basename, join, relative } from 'node:path'
import { expect, test, vi } from 'vitest'
import { systemPython } from '../../../scripts/toolchain.mjs'
import { isAppleStub, nodeCandidates, pythonCandidates } from '../../../src/platform/runtime/candidates.ts'
import { createRuntime, exposeLauncher } from '../../../src/platform/runtime/index.ts'
import { findNode } from '../../../src/platform/runtime/install/node.ts'
import { launcherScripts } from '../../../src/platform/runtime/launcher.ts'
import { findPython } from '../../../src/platform/runtime/python.ts'
import { acceptsLoopx, atLeast, newestFirst } from '../../../src/platform/runtime/versions.ts'
import { scratch, script } from './scratch.ts'

vi.mock('../../../src/platform/runtime/candidates.ts', { spy: true })

const answering = (facts) => `echo 'dsh-loopx-probe ${JSON.stringify(facts)}'`
const oldPython = answering({ version: '3.9.18', executable: '', base: '', pip: true })

test('candidates come as python3, python3.N from high to low, python; never from a relative PATH entry', () => {
  const at = scratch()
  for (const name of ['python', 'python3.9', 'python3.15', 'python3', 'python3.9-config', 'py', 'project/python3']) {
    script(join(at, name), '')
  }
  const env = { HOME: at, PATH: `${relative('.', join(at, 'project'))}:${at}` }
  const names = (platform) =>
    pythonCandidates({ env, platform }).flatMap(({ name, path }) => (path.startsWith(at) ? name : []))

  expect(names('linux')).toEqual(['python3', 'python3.15', 'python3.9', 'python'])
  expect(names('win32').at(-1)).toBe('py -3')
})

test('shims that refuse or are too old are skipped, and a banner does no harm', async () => {
  const at = scratch()
  script(join(at, 'python3'), 'exit 49')
  script(join(at, 'python3.99'), oldPython)
  script(join(at, 'python'), `printf Welcome; exec '${systemPython()}' "$@"`)
  expect(await findPython({ env: { HOME: at, PATH: at } })).toMatchObject({ path: systemPython() })
})

test('PYTHON_BIN is the only candidate, however it is typed', async () => {
  const at = scratch()
  script(join(at, 'my python'), oldPython)
  await expect(findPython({ env: { HOME: at, PATH: '/usr/bin', PYTHON_BIN: ' "~/my python"\r' } })).rejects.toThrow(
    'No usable Python. Tried: PYTHON_BIN (version 3.9.18).',
  )
})

test("uv's and pyenv's Pythons and the usual folders are searched when PATH is short", () => {
  const HOME = scratch()
  const found = (platform, ...files) => {
    const paths = files.map((file) => script(join(HOME, file), ''))
    const candidates = pythonCandidates({ env: { HOME, PATH: '' }, platform }).map(({ path }) => path)
    expect(candidates.filter((path) => path.startsWith(HOME))).toEqual(paths)
  }
  found(
    'darwin',
    '.local/bin/python3',
    '.local/share/uv/python/cpython-3.13/bin/python3',
    '.pyenv/versions/3.12.1/bin/python3',
    '.pyenv/versions/3.9.1/bin/python3',
  )
  found('win32', 'AppData/Local/Programs/Python/Python313/python', 'AppData/Roaming/uv/python/cpython-3.12/python')
})

test('a shim whose child hangs is passed over, and not tried again once a Python is known', async () => {
  const at = scratch()
  const mark = join(at, 'tried')
  script(join(at, 'python3'), `: > '${mark}'; /bin/sleep 600`)
  script(join(at, 'python'), `exec '${systemPython()}' "$@"`)
  const search = { env: { HOME: at, PATH: at } }
  const { path } = await findPython(search)
  rmSync(mark)
  expect([(await findPython(search, path)).version, existsSync(mark)]).toEqual([expect.stringMatching(/^3\./), false])
})

test("Apple's stub is run only when developer tools are there", () => {
  expect(isAppleStub('/usr/bin/python3', 'darwin', () => false)).toBe(true)
  expect(isAppleStub('/usr/bin/python3', 'darwin', () => true)).toBe(false)
  expect(isAppleStub('/usr/bin/python3', 'linux', () => false)).toBe(false)
})

test('Node: a host that is no node is never run, an old one is skipped, and a shim is seen through', async () => {
  const at = scratch()
  const host = script(join(at, 'dsh'), answering({ path: '/host/node', version: '24.0.0' }))
  script(join(at, 'old', 'node'), answering({ path: '/old/node', version: '22.19.0' }))
  script(join(at, 'shims', 'node'), answering({ path: '/real/node', version: '22.22.3' }))
  const node = await findNode({ env: { HOME: at, PATH: `${at}/old:${at}/shims` } }, [host])
  expect(node).toEqual({ path: '/real/node', version: '22.22.3' })
  expect(basename((await findNode({ env: { HOME: at } }, [process.execPath])).path)).toBe('node')
})

test('with only an old Node, the failure says which', async () => {
  const at = scratch()
  // The usual folders of this machine may hold a newer one.
  vi.mocked(nodeCandidates).mockReturnValueOnce([
    script(join(at, 'node'), answering({ path: '/node', version: '20.1.0' })),
  ])
  await expect(findNode({ env: { HOME: at } }, [])).rejects.toMatchObject({
    code: 'node_missing',
    message: expect.stringContaining('only 20.1.0'),
  })
})

test('LoopX versions are read as PEP 440', () => {
  const accepted = ['0.5.4', '0.5.10', '2.1', '2.2.0rc1', '2.1.1.post1', '2.1.1+local']
  const refused = ['0.5.3', '0.5.4rc1', '0.5.4.dev0', '3.0.0', '3.0.0a1', 'latest']
  expect([...accepted, ...refused].filter(acceptsLoopx)).toEqual(accepted)
})

test('a pin takes what pip would take, and versions sort as pip sorts them', () => {
  const offered = ['2.1', '2.1.0', '2.1.0+local', '2.1.0.post1', '2.1.0rc1', '2.1.1']
  expect(offered.filter((version) => acceptsLoopx(version, '2.1.0'))).toEqual(['2.1', '2.1.0', '2.1.0+local'])
  expect(offered.filter((version) => acceptsLoopx(version, '2.1.0rc1'))).toEqual(['2.1.0rc1'])
  const ordered = ['2.1.0.post1', '2.1.0', '2.1.0rc10', '2.1.0rc9', '2.1.0a1', '2.1.0.dev3', '2x']
  expect(ordered.toReversed().sort(newestFirst)).toEqual(ordered)
})

test('Windows gets a batch file too, and without PowerShell 7 no script that would hide it', () => {
  const tools = { python: { path: 'C:\\100%\\python.exe' }, node: { path: 'C:\\Program Files\\node.exe' } }
  const scripts = launcherScripts('C:\\r', tools, { platform: 'win32', env: {} })
  expect(scripts['loopx.cmd']).toContain('@"C:\\100%%\\python.exe" -I')
  expect(scripts['loopx-goal.cmd']).toContain('@"C:\\Program Files\\node.exe" "%~dp0..\\loopx-goal.mjs" %*')
  expect(Object.keys(scripts).filter((name) => name.endsWith('.ps1'))).toEqual([])
})

test('the launcher goes first on PATH once, under the name that the system uses', () => {
  const env = { DSH_AGENTS_HOME: '/a', Path: '/usr/bin' }
  exposeLauncher(env)
  exposeLauncher(env)
  expect(env).toEqual({ DSH_AGENTS_HOME: '/a', Path: '/a/runtime/dsh-loopx-plugin/bin:/usr/bin' })
})

test('with nothing installed, scripts run and LoopX calls say what to do', async () => {
  const cwd = scratch()
  const runtime = createRuntime({ HOME: cwd, PYTHON_BIN: systemPython() })
  expect((await runtime.python('probe.py', [])).stdout).toContain('dsh-loopx-probe')
  expect(await runtime.versions()).toEqual({})
  await expect(runtime.loopx(['--version'], { cwd })).rejects.toMatchObject({ code: 'runtime_missing' })
})

test.for([
  ['v22.22.3', '22.22.3', true],
  ['22.22.2', '22.22.3', false],
  ['v25.0.0-nightly20260101', '22.22.3', true],
  ['3.9.18', '3.11', false],
  ['3.11.0rc1', '3.11', true],
  ['2.1.1.dev4', '2.1.1', true],
  ['2.1', '2.1.1', false],
  ['unknown', '3.11', false],
])('%s is at least %s: %s', ([version, floor, expected]) => expect(atLeast(version, floor)).toBe(expected))

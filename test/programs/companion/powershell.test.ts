// The launchers that Windows gets, in a real PowerShell.
import { readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { describe, expect, test, vi } from 'vitest'
import { findPowerShell, systemPython } from '../../../scripts/toolchain.mjs'
import { launcherInPlace, writeLauncher } from '../../../src/platform/runtime/launcher.ts'
import { runtimeDir } from '../../../src/platform/runtime/paths.ts'
import { readReceipt } from '../../../src/platform/runtime/receipt.ts'
import { openProject } from '../../../src/programs/companion/goal.ts'
import { shortTurnText } from '../../../src/work/driver/turn-text.ts'
import { scratch, write } from '../../platform/runtime/scratch.ts'
import { installOnce } from './desk.ts'

vi.mock('execa', { spy: true })

const PWSH = await findPowerShell()
const AWKWARD = 'say "it\'s 100%" of %PATH% & $HOME | 修复解析器 C:\\dir\\'
const quoted = (text) => `'${text.replaceAll("'", "''")}'`

function windows() {
  const ProgramFiles = scratch()
  write(join(ProgramFiles, 'PowerShell', '7', 'pwsh.exe'), '')
  return { platform: 'win32', env: { ProgramFiles } }
}

/** As DSH runs a command, with the passing of arguments that PowerShell had before 7.3. */
function inPowerShell(line, { cwd, env }) {
  const quiet = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off', NO_COLOR: '1' }
  const command = `$PSNativeCommandArgumentPassing = 'Legacy'; ${line}`
  return execa(PWSH, ['-NoLogo', '-NoProfile', '-NonInteractive', '-Command', command], {
    cwd,
    env: { ...env, ...quiet, DSH_SESSION_ID: 'session-1' },
    extendEnv: false,
    stdin: 'ignore',
    reject: false,
    all: true,
  })
}

const openDesk = installOnce()

test("LoopX's answer is read with no pipe, as DSH's sandbox on Windows demands", async () => {
  const { cwd, env } = await openDesk()
  const shell = { runtimeFolder: runtimeDir(env), cwd, env: { ...env, DSH_SESSION_ID: 'one' }, platform: 'win32' }
  const { runtime } = await openProject(shell)
  expect((await runtime.loopx(['--version'], { cwd })).stdout).toMatch(/^loopx \d/)
  expect(vi.mocked(execa).mock.lastCall[2]).toMatchObject({ stdout: expect.any(Number), windowsHide: false })
})

describe.skipIf(!PWSH)('in PowerShell', () => {
  test("an installed runtime gains the scripts, and a goal runs with the turn's own line", async () => {
    const [desk, machine] = [await openDesk(), windows()]
    const root = runtimeDir(desk.env)
    const receipt = readReceipt(root)
    expect(launcherInPlace(root, receipt, machine)).toBe(false)
    await writeLauncher(root, receipt, machine)
    expect(launcherInPlace(root, receipt, machine)).toBe(true)
    // Windows would not run these.
    for (const name of ['loopx', 'loopx-goal']) rmSync(join(root, 'bin', name))

    const todos = `--todo ${quoted(`${AWKWARD}\nand more`)} --todo Second`
    const started = await inPowerShell(`loopx-goal start --objective ${quoted(AWKWARD)} ${todos}`, desk)
    desk.pair = { goalId: /^Started goal (\S+),/.exec(started.all)?.[1], agentId: 'loopx-goal' }
    const plan = await desk.plan()
    expect([plan.objective, plan.todos[0].text]).toEqual([AWKWARD, `${AWKWARD} and more`])

    await desk.admit()
    const turn = shortTurnText({ ...desk.pair, turnId: 'turn-1', plan, todo: plan.todos[0], said: [] })
    const line = `${/^loopx-goal done .*/m.exec(turn)[0]} --evidence ${quoted(`${AWKWARD}\r\nchecked`)}`
    const done = await inPowerShell(`${line} && loopx --version && loopx-goal nonsense`, desk)
    expect([done.stdout, done.exitCode]).toEqual([expect.stringMatching(/^loopx \d/m), 1])
    expect((await desk.plan()).todos.map(({ state }) => state)).toEqual(['done', 'open'])
  })

  test('LoopX gets each argument, its input and its exit code as they are, from any folder', async () => {
    const root = join(scratch(), "张三's ‘100%’ & [co]")
    const echo = 'import json, sys\ndef main():\n  print(json.dumps([sys.argv[1:], sys.stdin.read()]))\n  return 7\n'
    write(join(root, 'gen', 'g', 'site', 'loopx', 'entrypoint.py'), echo)
    const tools = { python: { path: systemPython() }, node: { path: process.execPath } }
    write(join(root, 'current.json'), JSON.stringify({ schema: 1, ...tools, loopx: { kind: '', generation: 'g' } }))
    await writeLauncher(root, tools, windows())
    const texts = [AWKWARD, 'one\r\ntwo', '', '"']
    const bare = ['--help', '2d', '007', '1e3', '1.10', 'a,b', '-h', '--at=07:30']
    const loopx = `& '${join(root, 'bin', 'loopx.ps1').replace(/['‘’]/g, '$&$&')}'`

    const line = `'in' | ${loopx} ${[...bare, ...texts.map(quoted)].join(' ')}; $LASTEXITCODE; $env:DSH_LOOPX_ARGUMENTS`
    const { all } = await inPowerShell(line, { cwd: dirname(root), env: { HOME: dirname(root) } })

    expect(all.split('\n').map((each) => JSON.parse(each))).toEqual([[[...bare, ...texts], 'in\n'], 7])
    expect(readFileSync(join(root, 'bin', 'loopx.ps1'), 'utf8')).toMatch(/^\uFEFF/)
  })
})

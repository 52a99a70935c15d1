import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, describe, expect, test, vi } from 'vitest'
import which from 'which'
import { sandboxOf } from '../../../src/platform/host/shell.ts'
import { findMissingCommand, runCheck } from '../../../src/work/proof/run/check.ts'
import { plainSandbox } from './plain-sandbox.ts'

const folder = mkdtempSync(join(tmpdir(), 'run-check-'))
mkdirSync(join(folder, 'sub'))
afterAll(() => rmSync(folder, { recursive: true }))

const checkOf = (command, more = {}) => ({
  command,
  folder,
  timeoutMs: 60_000,
  signal: new AbortController().signal,
  ...more,
})
const run = (command, env = {}) => runCheck(plainSandbox({ env }), checkOf(command))
/** Prints more than any pipe holds, and dies with exit code 1 if the pipe is closed, as Python and Node do. */
const tests = (exitCode) => `(trap '' PIPE; seq 200000 || exit 1; exit ${exitCode})`
const stream = (text) => ({ text, truncated: false })
const resultOf = (stdout, stderr = '') => ({
  exitCode: 1,
  timedOut: false,
  stdout: stream(stdout),
  stderr: stream(stderr),
})

describe('pipes', () => {
  test.each([
    [`${tests(3)} | tail -3`, 3],
    [`${tests(0)} | head -1`, 0],
    [`${tests(3)} | head -1`, 3],
    [`${tests(3)} | grep -q 1`, 3],
    [`${tests(0)} | grep -q x`, 1],
    [`${tests(0)} |& cat | head -1 | cat`, 0],
    [`${tests(3)} | cat | head -1`, 3],
    [`first=$(${tests(0)} | head -1) && test $first = 1`, 0],
    [`set -eu; ${tests(0)} | head -1`, 0],
    ['seq 200000 | head -1', 0],
    ['yes | head -1', 0],
    ['yes | true && false', 1],
    ['(exit 141) | cat', 141],
    ['set -e; { false; true; } | cat', 1],
    ['! false | cat', 0],
  ])('%s exits with %i', async (command, exitCode) => {
    expect(await run(command)).toMatchObject({ exitCode, timedOut: false })
  })

  test.each([
    [`echo 'a | b' "c|d" e\\|f | cat`, 'a | b c|d e|f\n'],
    ["cat <<'END' | tr a b\na | $a\nEND\necho next", 'b | $b\nnext\n'],
    ['cat <<END |\n$(echo a | tr a c) | a\nEND\ntr a b', 'c | b\n'],
    ['case b in a|b) echo yes | cat;; esac', 'yes\n'],
    ['false || echo other | cat # a | b', 'other\n'],
    ['echo 一 \\\n | # why\n cat\necho two', '一\ntwo\n'],
    ['cd sub && basename "$PWD" | cat', 'sub\n'],
    ['if(echo a)|grep -q a;then echo `echo \\`echo b | cat\\` | cat`;fi', 'b\n'],
    ['echo a >|/dev/null | cat; [[ a =~ a|b ]] && echo $((1 | 2))', '3\n'],
    [`(exit 4) | (exit 5) | true; echo $\{PIPESTATUS[*]}`, '4 5 0\n'],
    ['false; echo $? | cat', '1\n'],
  ])('%j keeps its meaning', async (command, output) => {
    expect(await run(command)).toEqual({ exitCode: 0, timedOut: false, output, isCut: false })
  })

  test("errors name the person's line, and nothing of ours", async () => {
    expect((await run('true\nnpmm test | tail')).output).toBe('bash: line 2: npmm: command not found\n')
    const { output, exitCode } = await run('echo a | cat )')
    expect([exitCode, output]).toEqual([2, expect.stringContaining("`echo a | cat )'")])
  })

  test('the check runs once', async () => {
    await run('echo ran >> runs | head -1; false')
    expect(readFileSync(join(folder, 'runs'), 'utf8')).toBe('ran\n')
  })
})

describe('output', () => {
  test('has both streams in their order, without colours or CRs', async () => {
    const { output } = await run(String.raw`printf '\033[31mred\033[0m\r\n'; echo err >&2; printf '50%%\rok\n'`)
    expect(output).toBe('red\nerr\n50%\nok\n')
  })

  test('is whole far beyond what the shell keeps by itself', async () => {
    const { output, isCut } = await run('seq 100000; seq 100000 >&2')
    expect([output.split('\n').length, isCut]).toEqual([200_001, false])
  })

  test('loses whole lines from its middle when it is huge, and leaves no spill file', async () => {
    const sandbox = plainSandbox()
    const spy = vi.spyOn(sandbox, 'run')
    const { output, isCut } = await runCheck(sandbox, checkOf('echo first; yes 一二三四五 | head -400000; echo last'))
    expect([...new Set(output.split('\n'))]).toEqual(['first', '一二三四五', '[… lines left out …]', 'last', ''])
    expect([isCut, Math.round(Buffer.byteLength(output) / 1000)]).toEqual([true, 2000])
    expect(existsSync(spy.mock.settledResults[0].value.stdout.spillPath)).toBe(false)
  })

  test('keeps its end when the shell has given up its spill file', async () => {
    const result = { ...resultOf(''), stdout: { text: 'lf a line\nsummary\n', truncated: true } }
    const ran = await runCheck({ ...plainSandbox(), run: async () => result }, checkOf('true'))
    expect(ran).toMatchObject({ output: '[… lines left out …]\nsummary\n', isCut: true })
  })

  test('is kept from a check that hangs', async () => {
    const ran = await runCheck(plainSandbox(), checkOf('echo started | cat; sleep 60', { timeoutMs: 1500 }))
    expect(ran).toMatchObject({ timedOut: true, output: 'started\n' })
  })
})

test('an abort ends the check and rejects', async () => {
  const stop = new AbortController()
  const running = runCheck(plainSandbox(), checkOf('touch began; sleep 600', { signal: stop.signal }))
  await vi.waitUntil(() => existsSync(join(folder, 'began')), 60_000)
  stop.abort(new Error('stopped'))
  await expect(running).rejects.toThrow('stopped')
})

test.skipIf(!which.sync('go', { nothrow: true }))("go test is made verbose, beside the person's flags", async () => {
  const GOENV = join(folder, 'go-env')
  writeFileSync(GOENV, 'GOFLAGS=-tags=saved\n')
  const flags = async (command, GOFLAGS) => (await run(command, { GOENV, GOFLAGS })).output.trim()
  expect(await flags('go env GOFLAGS', undefined)).toBe('-test.v -tags=saved')
  expect(await flags('go env GOFLAGS', '-count=1')).toBe('-test.v -count=1')
  expect(await flags('GOFLAGS=-race go env GOFLAGS | cat', undefined)).toBe('-race -test.v')
})

describe('findMissingCommand', () => {
  test.each([
    ['npmm test', 'npmm'],
    ['# all\nCI=1 A="b c" npmm test | tail && true', 'npmm'],
    ["ensure it's green", 'ensure'],
    ['A=$(touch ran) "npmm" $(touch ran) > ran', 'npmm'],
    ['touch ran && npmm', undefined],
    ['cd sub', undefined],
    ['if npmm; then true; fi', undefined],
    ['time npmm', undefined],
    ['npmm() { true; }; npmm', undefined],
    ['./npmm', undefined],
    ['$RUNNER test', undefined],
    ['PATH=bin npmm', undefined],
    ['', undefined],
  ])('%j gives %s, and runs nothing', async (command, missing) => {
    expect(await findMissingCommand(plainSandbox(), checkOf(command))).toBe(missing)
    expect(existsSync(join(folder, 'ran'))).toBe(false)
  })

  test('finds nothing missing when the shell itself fails', async () => {
    expect(await findMissingCommand(plainSandbox(), checkOf('npmm', { folder: join(folder, 'gone') }))).toBeUndefined()
  })
})

test('on Windows the command goes to PowerShell as it is, and both streams come back', async () => {
  const shell = vi.fn(async ({ command }) =>
    resultOf(command.includes('Get-Command') ? 'missing\r\n' : 'out', 'err\r\n'),
  )
  const sandbox = { ...plainSandbox(), platform: 'win32', run: shell }
  expect(await runCheck(sandbox, checkOf('npm test | Select -First 1'))).toMatchObject({ output: 'out\nerr\n' })
  expect(shell.mock.calls[0][0].command).toBe('npm test | Select -First 1')
  expect(await findMissingCommand(sandbox, checkOf('npmm test'))).toBe('npmm')
  expect(await findMissingCommand(sandbox, checkOf('.\\test.ps1'))).toBeUndefined()
})

describe('sandboxOf', () => {
  test.each([
    ['read-only', { mode: 'read-only', workspaceRoot: '/project' }],
    ['workspace-write', { mode: 'workspace-write', workspaceRoot: '/copy' }],
    ['danger-full-access', { mode: 'workspace-write', workspaceRoot: '/copy' }],
  ])('under %s, a folder to write never widens the permissions', async (mode, policy) => {
    const services = {
      shell: { resolve: (request) => request, run: async (spec) => spec.sandboxPolicy },
      sandboxPolicy: { resolve: () => ({ mode, workspaceRoot: '/project' }) },
    }
    expect(await sandboxOf({ get: (name) => services[name] }, {}).run({ writesOnly: '/copy' })).toEqual(policy)
  })

  test('refuses a profile with no sandbox', () => {
    expect(() => sandboxOf({ get: () => undefined }, {})).toThrow(expect.objectContaining({ code: 'no_sandbox' }))
  })

  test('names the cure where DSH has no sandbox that works', async () => {
    const services = {
      shell: { resolve: (request) => request, run: () => Promise.reject({ code: 'SANDBOX_UNAVAILABLE' }) },
      sandboxPolicy: { resolve: () => ({ mode: 'workspace-write' }) },
    }
    await expect(sandboxOf({ get: (name) => services[name] }, {}).run({})).rejects.toMatchObject({
      line: expect.stringMatching(/install bubblewrap.*\[no_sandbox\]$/),
    })
  })
})

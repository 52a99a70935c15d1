import { mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ROOT } from '../../../scripts/cache.mjs'
import { systemPython } from '../../../scripts/toolchain.mjs'
import { defineRow, guarded, NO_SETTINGS } from '../../../src/platform/host/row.ts'
import { residentPython } from '../../../src/platform/runtime/python.ts'
import {
  createTracebackReader,
  errorLogFiles,
  logTrace,
  logUnexpectedError,
  MAX_ERROR_LOG_BYTES,
} from '../../../src/platform/system/error-log.ts'
import { errorsCheck } from '../../../src/programs/cli/doctor.ts'
import { Failure } from '../../../src/wire/failure.ts'
import { CLI, commandIn } from '../../programs/cli/command.ts'
import { scratch, script, write } from '../runtime/scratch.ts'

/** The project stands in for the home folder, so that this file's frames are under it. */
const newEnv = () => ({ DSH_HOME: scratch(), HOME: ROOT })
const logText = (env) => readFileSync(errorLogFiles(env)[1], 'utf8')
const entries = (env) => logText(env).trim().split('\n').map(JSON.parse)
const FAKE_FRAME = `    at hunter2 (${import.meta.filename}:1:1)`

function failWith(message) {
  return new TypeError(message)
}

test('an entry holds the time, the place, the kind and the frames, for its owner alone', () => {
  const env = newEnv()
  logUnexpectedError('DSH', Object.assign(failWith('key hunter2'), { code: 'E_ODD' }), env)

  const [entry] = entries(env)
  expect(entry).toEqual({
    schema: 1,
    at: expect.any(String),
    where: 'DSH',
    kind: 'TypeError E_ODD',
    frames: entry.frames,
  })
  expect(entry.frames[0]).toMatch(/^failWith \(~\/test\/platform\/system\/error-log\.test\.ts:\d+:\d+\)$/)
  expect(logText(env)).not.toContain(ROOT)
  const file = errorLogFiles(env)[1]
  expect([statSync(file).mode & 0o777, statSync(dirname(file)).mode & 0o777]).toEqual([0o600, 0o700])
})

function withMessageChanged(message) {
  const error = failWith(`first\nhunter2\n${FAKE_FRAME}`)
  expect(error.stack).toContain('hunter2')
  return Object.assign(error, { message })
}

test.each([
  ['lines that look like frames', () => failWith(`failed\n${FAKE_FRAME}\r\n${FAKE_FRAME}`)],
  ['a message that starts with a line break', () => failWith(`\n${FAKE_FRAME}`)],
  ['a message that was replaced', () => withMessageChanged('other')],
  ['a message that was emptied', () => withMessageChanged('')],
  ['a message that was cut', () => withMessageChanged('first')],
  ['an appended cause', () => Object.assign(failWith('a'), { stack: `${failWith('a').stack}\nCause:\n${FAKE_FRAME}` })],
  ['a name and a code that are text', () => Object.assign(failWith('a'), { name: 'my hunter2', code: 'k=hunter2' })],
  ['a thrown string', () => `hunter2\n${FAKE_FRAME}`],
  [
    'a module whose URL is its text',
    () => ({ stack: 'Error\n    at data:text/javascript,hunter2:1:1', message: '', __proto__: Error.prototype }),
  ],
])('no secret gets in through %s, and there are frames all the same', (_, makeError) => {
  const env = newEnv()
  logUnexpectedError('DSH', makeError(), env)

  expect(logText(env)).not.toContain('hunter2')
  expect(entries(env)[0].frames.join()).toContain('error-log.test.ts')
})

test('the log is bounded, keeps the latest, and holds a repeated error once', () => {
  const env = newEnv()
  const frames = Array(20).fill({ file: `/${'目'.repeat(400)}`, position: '1' })
  for (let index = 0; index < 60; index++) logTrace('DSH', { kind: `E${Math.floor(index / 2)}`, frames }, env)

  for (const file of errorLogFiles(env)) expect(statSync(file).size).toBeLessThanOrEqual(MAX_ERROR_LOG_BYTES)
  expect(entries(env).slice(-2)).toMatchObject([{ kind: 'E28' }, { kind: 'E29' }])
})

test('a log that cannot be written, and an error that cannot be read, throw nothing', () => {
  const blocked = { DSH_HOME: write(join(scratch(), 'a file'), '') }
  const linked = newEnv()
  const target = write(join(scratch(), 'theirs'), '')
  mkdirSync(dirname(errorLogFiles(linked)[1]))
  symlinkSync(target, errorLogFiles(linked)[1])
  const unreadable = Object.defineProperty(new Error(), 'name', { get: () => JSON.parse('') })

  for (const env of [blocked, linked]) expect(() => logUnexpectedError('DSH', new Error(), env)).not.toThrow()
  expect(() => logUnexpectedError('DSH', unreadable, newEnv())).not.toThrow()
  expect(readFileSync(target, 'utf8')).toBe('')
})

test('a disk that takes no more bytes changes nothing for the caller', async () => {
  const module = join(ROOT, 'src', 'platform', 'system', 'error-log.ts')
  const code = `(await import('${module}')).logUnexpectedError('DSH', new Error()); console.log('went on')`
  const env = newEnv()
  const limited = ['-c', 'ulimit -f 0; exec "$0" --input-type=module -e "$1"', process.execPath, code]

  expect((await execa('sh', limited, { env })).stdout).toBe('went on')
  expect(logText(env)).toBe('')
})

test("a row's unexpected errors are logged; its Failures and cancellations are not", async () => {
  const env = newEnv()
  vi.stubEnv('DSH_HOME', env.DSH_HOME)
  const said = vi.spyOn(console, 'error').mockImplementation(() => {})
  onTestFinished(() => [vi.unstubAllEnvs(), said.mockRestore()])

  await defineRow('row', NO_SETTINGS, () => Promise.reject(failWith('hunter2')))({})
  for (const thrown of [
    new Failure('usage', 'a', 'b'),
    AbortSignal.abort().reason,
    { kind: 'user' },
    new RangeError(),
  ]) {
    guarded('Work', () => {
      throw thrown
    })()
  }

  expect(entries(env).map(({ kind }) => kind)).toEqual(['TypeError', 'RangeError'])
})

test('the command logs its own unexpected error, and doctor shows the frames but not the message', async () => {
  const home = scratch()
  const { env, run, json } = commandIn(home)
  const broken = 'data:text/javascript,console.log=()=>{throw new RangeError("hunter2")}'
  const crash = await execa(process.execPath, ['--import', broken, CLI, '--version'], {
    env,
    extendEnv: false,
    reject: false,
  })
  expect(crash.stderr).toContain('[internal]')

  const { stdout } = await run(['doctor'])

  expect(stdout).toMatch(
    /^warn +errors +Unexpected errors.*: 1\..*\n +\S+ RangeError in dsh-loopx\n +at printResult .*main\.ts/m,
  )
  expect(stdout).not.toContain('hunter2')
  expect((await json('doctor')).checks.at(-1)).toMatchObject({ id: 'errors', code: 'unexpected_errors' })
})

test('doctor passes over old entries, torn lines, later versions and control characters', async () => {
  const env = newEnv()
  const entry = { schema: 1, at: new Date().toISOString(), where: 'DSH', kind: 'Error', frames: [] }
  const odd = [{ at: '2020-01-01T00:00:00Z' }, { schema: 2 }, { kind: '\u001b[2J' }]
  write(errorLogFiles(env)[1], `${odd.map((change) => JSON.stringify({ ...entry, ...change })).join('\n')}\n{"sche`)
  expect((await errorsCheck.run({ env })).status).toBe('ok')

  logUnexpectedError('DSH', new RangeError(), env)
  expect((await errorsCheck.run({ env })).detail).toMatch(/days: 1\..*\n.*RangeError in DSH/)
})

test("a worker's crash is logged by its type and frames, though its message holds a traceback", async () => {
  const at = scratch()
  const crash = write(
    join(at, 'crash.py'),
    `def serve():\n    raise ValueError(f'hunter2\\nTraceback (most recent call last):\\n  File "{__file__}", line 1, in hunter2\\nhunter2')\nserve()\n`,
  )
  const python = systemPython()
  const worker = script(join(at, 'python'), `exec ${python} ${crash}`)
  const facts = JSON.stringify({ version: '3.12.0', executable: worker, base: worker, pip: false })
  const env = {
    ...newEnv(),
    DSH_AGENTS_HOME: at,
    PYTHON_BIN: script(join(at, 'probe'), `echo 'dsh-loopx-probe ${facts}'`),
  }
  const gone = Promise.withResolvers()

  await residentPython('memory-serve.py', [], env)({ line() {}, gone: gone.resolve })

  expect(await gone.promise).toBe('exited with code 1')
  expect(entries(env)).toMatchObject([
    { where: 'memory worker', kind: 'ValueError', frames: [`serve (${crash}:2)`, `<module> (${crash}:3)`] },
  ])
})

test('each unexpected error that the worker survives reaches its stderr as frames, with no message', async () => {
  const program = write(
    join(scratch(), 'twice.py'),
    'from agent_memory.failure import as_failure\nfor work in (int, {}.pop):\n    try:\n        work("hunter" + "2")\n    except Exception as error:\n        as_failure(error)\n',
  )
  const { stderr } = await execa(systemPython(), ['-B', program], { env: { PYTHONPATH: join(ROOT, 'python') } })
  const traces = []
  stderr.split('\n').forEach(createTracebackReader((trace) => traces.push(trace)))

  const frames = [{ name: '<module>', file: program, position: '4' }]
  expect(traces).toEqual(['ValueError', 'KeyError'].map((kind) => ({ kind, frames })))
  expect(stderr).not.toContain('hunter2')
})

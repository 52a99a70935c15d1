import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import which from 'which'
import { Series } from '../../../src/platform/git/series.ts'
import { editsIn } from '../../../src/platform/git/versions.ts'
import { sweepScratchFolders } from '../../../src/platform/system/scratch.ts'
import { holdsMountPoint } from '../../../src/work/proof/run/mounts.ts'
import { runWithFilesPutBack } from '../../../src/work/proof/run/put-back.ts'
import { plainSandbox } from './plain-sandbox.ts'

const BWRAP = which.sync('bwrap', { nothrow: true })
/** What a stand-in for bubblewrap refuses, so that each way is the first that works. */
const REFUSED = { overlay: '--nothing', 'bound copy': '--tmp-overlay', 're-pointed copy': '--dev-bind' }

let root = ''
let project = ''
const scratch = () => join(root, 'dsh', 'loopx-plugin', 'scratch')
const sh = (script) => execFileSync('bash', ['-ec', script], { cwd: project, encoding: 'latin1' })
const listing = () => sh(`cd .. && find project outside -printf '%p %y %m %s %T@ %l\\n' | sort`)

beforeEach(() => {
  // The sandbox hides /tmp.
  root = mkdtempSync('/var/tmp/put-back-')
  project = join(root, 'project')
  for (const name of ['project', 'outside', 'bin']) mkdirSync(join(root, name))
  vi.stubEnv('DSH_HOME', join(root, 'dsh'))
})
afterEach(() => {
  vi.unstubAllEnvs()
  rmSync(root, { recursive: true })
})

/** Makes the project with one script and changes it with another. Gives a way to run a check with all put back. */
async function goalThat(way, before, change) {
  const refusal = `case "$*" in *${REFUSED[way]}*) echo 'bwrap: not here' >&2; exit 1;; esac`
  writeFileSync(join(root, 'bin', 'bwrap'), `#!/bin/sh\n${refusal}\nexec ${BWRAP} "$@"\n`, { mode: 0o755 })
  const series = new Series({ gitDir: join(root, 'checkpoints'), project })
  sh(before)
  const span = { before: (await series.look()).commit }
  sh(change)
  const [edits] = await editsIn(series.repository, [{ ...span, after: (await series.look()).commit }])
  return async (command, { mode = 'workspace-write', more = [], signal = new AbortController().signal } = {}) => {
    const sandbox = plainSandbox({ mode, env: { PATH: `${join(root, 'bin')}:${process.env.PATH}` } })
    const check = { command, folder: project, timeoutMs: 60_000, signal }
    const found = listing()
    try {
      return await runWithFilesPutBack(sandbox, check, series.repository, [...edits, ...more])
    } finally {
      expect([listing(), readdirSync(scratch())]).toEqual([found, []])
    }
  }
}
const changedTest = (way, more = '') => goalThat(way, `echo old > test; ${more}`, 'echo new > test')

describe.skipIf(!BWRAP).each(Object.keys(REFUSED))('in the %s', (way) => {
  test('the check sees the old files among all that is there now, and writes nothing real', async () => {
    const run = await goalThat(
      way,
      String.raw`mkdir -p gone/deep was-folder linked; echo changed > changed; echo deleted > gone/deep/deleted
        echo odd > $'-odd \xff\n'; printf '#!/bin/sh\necho script\n' > script; chmod +x script; ln -s changed link
        echo was-file > was-file; echo was-folder > was-folder/a; echo linked > linked/a; echo plain > plain`,
      String.raw`echo new > changed; rm -r gone was-* linked link plain ./-odd*; chmod -x script; echo new > link
        mkdir was-file node_modules; touch -- was-file/a was-folder added $'-added \xfe' .npmrc; mkfifo pipe
        echo outside | tee ../outside/a > ../outside/b; ln -s ../outside linked; ln -s ../outside/a plain
        echo dependency > node_modules/a; echo secret > .env; touch -d '1 hour ago' node_modules/a; touch built`,
    )
    const ran = await run(
      `cat changed gone/deep/deleted ./-odd* was-file was-folder/a linked/* plain node_modules/a .env; ./script
        readlink link; ls -d added ./-added* .npmrc 2>/dev/null
        [[ changed -nt built && $(find node_modules/a -mmin +30) ]] && echo times
        echo x > changed && touch made && rm -r node_modules && mkdir -p kept/in && chmod 500 kept && exit 7`,
      { more: [{ path: '.npmrc' }, { path: 'never/there' }] },
    )
    const lines = 'changed deleted odd was-file was-folder linked plain dependency secret script changed times'
    expect(ran).toEqual({ exitCode: 7, timedOut: false, isCut: false, output: `${lines.replaceAll(' ', '\n')}\n` })
  })

  test('nothing leads back to the real files, and what lies beside the project is found', async () => {
    vi.stubEnv('HOME', root)
    vi.stubEnv('NODE_PATH', project)
    const run = await changedTest(
      way,
      `mkdir -p node_modules .venv/bin; ln -s .. node_modules/relative; ln -s "$PWD" node_modules/absolute
        ln -s ../../project node_modules/round; ln -s "$PWD" ../outside/global; ln -s ../../outside/global node_modules/global
        echo "$PWD" > .venv/editable.pth; printf '#!/bin/sh\\ncat %s/test\\n' "$PWD" > .venv/bin/tool; chmod +x .venv/bin/tool
        echo old > ../outside/shared; echo old > ../project-2`,
    )
    const ran = await run(
      `cat node_modules/*/test "$(cat .venv/editable.pth)/test" ${project}/test ~/project/test $NODE_PATH/test
        .venv/bin/tool; cat ../outside/shared ${project}-2; pwd`,
    )
    expect(ran.output).toBe(`${'old\n'.repeat(11)}${project}\n`)
  })

  test('neither full access nor read-only lets the check write anything that lasts', async () => {
    const run = await changedTest(way)
    const writes = 'cat test; { echo x > test; touch ../project/made; } 2>/dev/null'
    expect(await run(writes, { mode: 'danger-full-access' })).toMatchObject({ exitCode: 0, output: 'old\n' })
    const readOnly = await run(`${writes}; touch ../outside/made ${scratch()}/made 2>/dev/null`, { mode: 'read-only' })
    expect(readOnly).toMatchObject({ exitCode: 1, output: 'old\n' })
  })
})

describe.skipIf(!BWRAP)('putting files back', () => {
  test('makes no copy where the overlay works', async () => {
    const run = await changedTest('overlay', 'truncate -s 5G huge')
    expect(await run('cat test')).toMatchObject({ output: 'old\n' })
  })

  test('finds a mount inside a folder, which an overlay would hide', async () => {
    expect([await holdsMountPoint('/'), await holdsMountPoint(project)]).toEqual([true, false])
  })

  test('gives no result for a project that is too large to copy', async () => {
    const run = await changedTest('bound copy', 'truncate -s 5G huge')
    expect(await run('true')).toBeUndefined()
  })

  test('gives no result for an edit that cannot be made, or a check that ran out of room', async () => {
    const run = await changedTest('overlay', 'touch ../outside/a; ln -s ../outside linked')
    const lost = { path: 'lost', before: { mode: '100644', blob: 'f'.repeat(40) } }
    for (const edit of [lost, { path: '../outside/a' }, { path: 'linked/a' }]) {
      expect(await run('true', { more: [edit] })).toBeUndefined()
    }
    expect(await run('echo x > /dev/full')).toBeUndefined()
  })

  test('gives no result where a re-pointed copy cannot stand in for the project', async () => {
    const run = await changedTest('re-pointed copy', 'echo "$PWD" > ../outside/where')
    expect(await run('cd "$(cat ../outside/where)" && pwd')).toBeUndefined()
    expect(await run('touch ../outside/cache', { mode: 'danger-full-access' })).toBeUndefined()
    sh('mkdir -p ../node_modules/@scope; ln -s ../../project ../node_modules/@scope/self')
    expect(await run('true')).toBeUndefined()
  })

  test('keeps the copy private, spares one in use, removes what a kill left, and ends on an abort', async () => {
    const run = await changedTest('bound copy')
    mkdirSync(join(scratch(), 'killed'), { recursive: true })
    for (const name of ['killed/.env', 'killed.lock']) writeFileSync(join(scratch(), name), '')
    const stop = new AbortController()
    const running = run('touch began; sleep 600', { signal: stop.signal })
    const inUse = () =>
      readdirSync(scratch()).find((name) => existsSync(join(scratch(), name, 'copy', project, 'began')))
    const folder = join(scratch(), await vi.waitUntil(inUse, 60_000))
    await sweepScratchFolders()
    expect([statSync(folder).mode & 0o777, existsSync(join(scratch(), 'killed'))]).toEqual([0o700, false])
    stop.abort(new Error('stopped'))
    await expect(running).rejects.toThrow('stopped')
  })
})

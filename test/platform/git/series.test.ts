import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished, test, vi } from 'vitest'
import { git } from '../../../src/platform/git/git.ts'
import { KEPT, prune, Series } from '../../../src/platform/git/series.ts'
import { footprint } from '../../../src/platform/git/turns.ts'
import { scratch, script, write } from '../runtime/scratch.ts'

function workspace(files = {}, subfolder = '') {
  const root = scratch()
  const project = join(root, 'my 项目', subfolder)
  mkdirSync(project, { recursive: true })
  const put = (more) => Object.entries(more).map(([name, text]) => write(join(project, name), text))
  put(files)
  const series = new Series({ gitDir: join(root, 'state', 'one'), project })
  let turn = 0
  const take = () => series.take(++turn, 'after')
  const run = async (...args) => Buffer.from(await git(series.repository, args), 'latin1').toString()
  const names = async (commit) => (await run('ls-tree', '-rz', '--name-only', commit)).split('\0').slice(0, -1)
  const sh = async (line) => (await execa('bash', ['-c', line], { cwd: project, stdin: 'ignore' })).stdout
  /** The footprint of a turn that writes these files. */
  async function turnWriting(more) {
    const before = await take()
    put(more)
    return footprint(series.repository, before, await take())
  }
  return { root, project, series, put, take, run, names, sh, turnWriting }
}

test('a folder that is no repository is recorded, without what is ignored, installed, secret or large', async () => {
  const kept = ['.env.example', '.gitignore', '-dash', 'a\nb "c".txt', 'src/中文.py']
  const left = [
    'dev.log',
    'node_modules/a/b.js',
    '.loopx/registry.json',
    '.env',
    'app/.env.local',
    'tls/server.KEY',
    '.ssh/config',
    'old/.AWS/config',
    'src/.DS_Store',
    'home/sessions/log',
  ]
  const { project, put, take, names } = workspace(Object.fromEntries([...kept, ...left].map((name) => [name, 'x'])))
  put({ '.gitignore': '\ufeff*.log\r\n!.env\r\n', big: Buffer.alloc(5 * 2 ** 20 + 1) })
  vi.stubEnv('DSH_HOME', join(project, 'home'))
  onTestFinished(() => vi.unstubAllEnvs())

  const first = await take()
  expect((await names(first)).toSorted()).toEqual(kept.toSorted())
  expect(await take()).toBe(first)
  expect(existsSync(join(project, '.git'))).toBe(false)
})

test("DSH's home is left out of a project also when it is named through a link", async () => {
  const { root, project, take, names } = workspace({ a: 'x', 'home/settings.json': 'x' })
  symlinkSync(project, join(root, 'link'))
  vi.stubEnv('DSH_HOME', join(root, 'link', 'home'))
  onTestFinished(() => vi.unstubAllEnvs())
  expect(await names(await take())).toEqual(['a'])
})

test('every kind of change is followed', async () => {
  const { project, put, take, run } = workspace({
    'was-file': '1',
    'was-folder/a': '1',
    'to-link/a': '1',
    gone: '1',
    grows: '1',
    tool: '1',
  })
  const before = await take()
  for (const name of ['was-file', 'was-folder', 'to-link', 'gone']) rmSync(join(project, name), { recursive: true })
  put({ 'was-file/a': '2', 'was-folder': '2', grows: Buffer.alloc(6 * 2 ** 20) })
  symlinkSync('was-file', join(project, 'to-link'))
  chmodSync(join(project, 'tool'), 0o755)
  writeFileSync(Buffer.concat([Buffer.from(`${project}/`), Buffer.from([0xd6, 0xd0])]), 'a name in GBK')

  const changes = (await run('diff-tree', '-r', '--name-status', before, await take())).trim().split('\n')
  expect(changes.map((line) => line.replace('\t', ' '))).toEqual([
    'D gone',
    'D grows',
    'A to-link',
    'D to-link/a',
    'M tool',
    'D was-file',
    'A was-file/a',
    'A was-folder',
    'D was-folder/a',
    'A ��',
  ])
})

test('nested repositories are recorded byte for byte; nothing that any repository or the user configures runs, and none is touched', async () => {
  const { root, put, take, names, run, sh } = workspace({
    '.gitattributes': '* text eol=lf filter=spy diff=spy ident\n',
  })
  const spy = script(join(root, 'spy'), `touch '${root}/ran'; cat`)
  put({ 'a.txt': '$Id$\r\n', 'lib/b.txt': 'b', 'lib/deep/c.txt': 'c' })
  const settings = ['core.fsmonitor', 'filter.spy.clean', 'diff.spy.textconv', 'diff.external']
  for (const folder of ['lib/deep', 'lib', '.']) {
    await sh(
      `cd ${folder} && git init -q && git add -A 2>/dev/null && git -c user.name=t -c user.email=t@example.invalid commit -qm a`,
    )
  }
  for (const folder of ['lib/deep', 'lib', '.']) {
    await sh(
      `cd ${folder} && for name in ${settings.join(' ')}; do git config $name '${spy}'; done && cp '${spy}' .git/hooks/post-index-change`,
    )
  }
  await sh(`cp .git/config '${root}/.gitconfig'`)
  vi.stubEnv('HOME', root)
  vi.stubEnv('GIT_INDEX_FILE', join(root, 'my 项目', '.git', 'index'))
  onTestFinished(() => vi.unstubAllEnvs())
  const stateOfRepositories = () => sh("find . -path '*/.git/*' -type f | sort | xargs sha256sum")
  const untouched = await stateOfRepositories()

  const first = await take()
  put({ 'lib/deep/c.txt': 'changed' })
  const second = await take()

  expect(await names(second)).toEqual(['.gitattributes', 'a.txt', 'lib/b.txt', 'lib/deep/c.txt'])
  expect([
    await run('cat-file', 'blob', `${first}:a.txt`),
    await run('cat-file', 'blob', `${second}:lib/deep/c.txt`),
  ]).toEqual(['$Id$\r\n', 'changed'])
  expect([existsSync(join(root, 'ran')), await stateOfRepositories()]).toEqual([false, untouched])
})

test("in a subfolder, the repository's own ignore rules hold", async () => {
  const { take, names } = workspace(
    { '../.gitignore': 'dist/\r\n/src\r\n', '../.git/HEAD': '', 'dist/a.js': '', 'src/a.ts': '' },
    'app',
  )
  expect(await names(await take())).toEqual(['src/a.ts'])
})

test('a checkpoint is taken once, also after a restart that left a lock', async () => {
  const { series, put, names } = workspace({ a: '1' })
  const before = await series.take(7, 'before')
  put({ b: '1' })
  write(join(series.repository.gitDir, 'index.lock'), '')
  const again = new Series(series.repository)
  expect([await again.take(7, 'before'), await names(await again.take(7, 'after'))]).toEqual([before, ['a', 'b']])
})

test('turns that did the same have one footprint, and new times alone leave none', async () => {
  const report = (time) => `<testsuite tests="3" time="${time / 7}" timestamp="2030-01-0${time}T0${time}:00:00"/>\n`
  const { turnWriting } = workspace({ 'junit.xml': report(1), notes: 'Plan\n', rate: 'rate = 0.1\n' })
  expect(await turnWriting({ 'junit.xml': report(2) })).toBeUndefined()
  const blocked = await turnWriting({ notes: 'Plan\n01:00 Still blocked.\n' })
  expect(await turnWriting({ notes: 'Plan\n01:00 Still blocked.\n01:05 Still blocked.\n' })).toBe(blocked)

  const turns = [
    { rate: 'rate = 0.2\n' },
    { rate: 'rate = 0.3\n' },
    { empty: '' },
    { image: '\0a' },
    { image: '\0b' },
    { huge: 'line\n'.repeat(300_000) },
  ]
  const others = []
  for (const files of turns) others.push(await turnWriting(files))
  expect(new Set([undefined, blocked, ...others]).size).toBe(turns.length + 2)
})

test.for([
  [{}, ['day-0', 'day-2', 'day-9']],
  [{ goals: 2 }, ['day-0', 'day-2']],
  [{ bytes: 1 }, ['day-0']],
])('with the cap %j, pruning leaves %j', async ([cap, left]) => {
  const { root, project } = workspace({ a: '1' })
  const folder = join(root, 'state')
  for (const days of [0, 2, 9, 31]) {
    await new Series({ gitDir: join(folder, `day-${days}`), project }).take(1, 'before')
    const time = Date.now() / 1000 - days * 86_400
    utimesSync(join(folder, `day-${days}`, 'checkpoints.jsonl'), time, time)
  }
  await prune(folder, { ...KEPT, ...cap })
  expect(readdirSync(folder)).toEqual(left)
})

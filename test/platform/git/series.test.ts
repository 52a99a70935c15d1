import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished, test, vi } from 'vitest'
import { git } from '../../../src/platform/git/git.ts'
import { KEPT, prune } from '../../../src/platform/git/room.ts'
import { Series } from '../../../src/platform/git/series.ts'
import { footprint } from '../../../src/platform/git/turns.ts'
import { scratch, script, write } from '../runtime/scratch.ts'

function workspace(files = {}, subfolder = '') {
  const root = scratch()
  const project = join(root, 'my 项目', subfolder)
  mkdirSync(project, { recursive: true })
  const put = (more) => Object.entries(more).map(([name, text]) => write(join(project, name), text))
  put(files)
  const series = new Series({ gitDir: join(root, 'state', 'one'), project })
  const take = async () => (await series.look()).commit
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
  ]
  const { project, put, take, names } = workspace(Object.fromEntries([...kept, ...left].map((name) => [name, 'x'])))
  put({ '.gitignore': '\ufeff*.log\r\n!.env\r\n', big: Buffer.alloc(5 * 2 ** 20 + 1) })

  const first = await take()
  expect((await names(first)).toSorted()).toEqual(kept.toSorted())
  expect(await take()).toBe(first)
  expect(existsSync(join(project, '.git'))).toBe(false)
})

const HOMES = {
  "DSH's home": ({ project }) => vi.stubEnv('DSH_HOME', join(project, 'not yet made')),
  "DSH's home, through a link": ({ root, project, put }) => {
    put({ 'home/settings.json': 'x' })
    symlinkSync(project, join(root, 'link'))
    vi.stubEnv('DSH_HOME', join(root, 'link', 'home'))
  },
  "the person's home": ({ project }) => vi.stubEnv('HOME', project),
  'a folder of homes': ({ project }) => vi.stubEnv('HOME', join(project, 'somebody')),
  'the looks of a home': ({ put }) => put({ '.bash_history': 'x', 'Documents/taxes.txt': 'x' }),
}

test.for(Object.keys(HOMES))('nothing is copied from a folder with %s', async (kind) => {
  const opened = workspace({ a: 'x' })
  onTestFinished(() => vi.unstubAllEnvs())
  HOMES[kind](opened)
  await expect(opened.series.open({ turn: 1 })).rejects.toMatchObject({ code: 'checkpoint_in_home' })
  expect(existsSync(opened.series.repository.gitDir)).toBe(false)
})

test('a model cannot end the checkpoints by making the folder look like a home', async () => {
  const { series, put, names } = workspace({ a: 'x' })
  await series.mark({ turn: 1 })
  put({ '.bashrc': '', 'Documents/b': 'x' })
  expect(await names((await new Series(series.repository).look()).commit)).toContain('Documents/b')
})

const GIT = 'git -c user.name=t -c user.email=t@example.invalid -c protocol.file.allow=always'

test.for([
  ['an ordinary index', 'git init -q', 'true'],
  ['a split index of version 4', 'git init -q', 'git update-index --index-version 4 --split-index'],
  ['SHA-256', 'git init -q --object-format=sha256', 'true'],
])('what git tracks is recorded, whatever its name, its size or a rule says, with %s', async ([, init, then]) => {
  const tracked = [
    '.agents/skill.md',
    '.npmrc',
    'a.log',
    'big',
    'dist/app.js',
    'node_modules/patched/a.js',
    'test/a.key',
  ]
  const untracked = ['.env', 'b.log', 'dist/other.js', 'node_modules/b.js']
  const { put, take, names, sh } = workspace(
    Object.fromEntries([...tracked, ...untracked, '.loopx/registry.json'].map((name) => [name, 'x'])),
  )
  put({ '.gitignore': '*.log\ndist/\n.gitignore\n', big: Buffer.alloc(6 * 2 ** 20) })
  await sh(`${init} && git add -f ${tracked.join(' ')} .loopx && ${then}`)
  expect(await names(await take())).toEqual(tracked)

  await sh('rm -r dist/app.js .npmrc')
  expect(await names(await take())).toHaveLength(tracked.length - 2)
  put({ 'dist/app.js': 'back', '.npmrc': 'back' })
  expect(await names(await take())).toEqual(tracked)
})

test("a submodule's own index and lists count, also in an ignored folder", async () => {
  const { take, names, sh } = workspace({ '../lib/a.log': 'x', '.gitignore': '*.log\nvendor/\n' }, 'app')
  await sh(`cd ../lib && git init -q && git add -f . && ${GIT} commit -qm a`)
  await sh(`git init -q && for at in lib vendor/lib; do ${GIT} submodule add -f ../lib $at; done`)
  await sh('echo /mine >> .git/modules/lib/info/exclude; touch lib/mine lib/new mine')
  const all = ['.gitignore', '.gitmodules', 'lib/a.log', 'lib/new', 'mine', 'vendor/lib/a.log']
  expect(await names(await take())).toEqual(all)
})

test.for([
  ['the default list', 'mkdir -p ~/.config/git; echo diary.txt > ~/.config/git/ignore'],
  ['a global setting', "git config --global core.excludesFile '~/我的 list'; echo diary.txt > ~/'我的 list'"],
  [
    'a conditional include',
    `git config --global includeIf.gitdir:app/.path ~/more; git config -f ~/more core.excludesFile ~/list; printf '\\xef\\xbb\\xbf/notes/\\r\\n' > ~/list`,
  ],
  ["the repository's setting", 'git config core.excludesFile .git/mine; echo "diary.*" > .git/mine'],
  [
    "a linked worktree's common list",
    `mv .git ../main.git; git -C ../main.git config core.bare true; mkdir ../main.git/worktrees ../main.git/worktrees/app; cp ../main.git/HEAD ../main.git/worktrees/app; echo ../.. > ../main.git/worktrees/app/commondir; echo 'gitdir: ../main.git/worktrees/app' > .git; echo notes >> ../main.git/info/exclude`,
  ],
])('what only %s ignores is not copied', async ([, setUp]) => {
  const { root, take, names, sh } = workspace({ a: 'x', 'notes/diary.txt': 'private' }, 'app')
  mkdirSync(join(root, 'home'))
  vi.stubEnv('HOME', join(root, 'home'))
  for (const name of ['XDG_CONFIG_HOME', 'GIT_CONFIG_GLOBAL']) vi.stubEnv(name, undefined)
  onTestFinished(() => vi.unstubAllEnvs())
  await sh(`git init -q; ${setUp}`)
  expect(await names(await take())).toEqual(['a'])
})

test('what was private at the start is not copied when the model removes the rules, or commits everything', async () => {
  const { series, take, names, sh } = workspace({ '.gitignore': 'notes/\n', 'notes/diary': 'x', '.env': 'x' })
  await sh('git init -q')
  await series.mark({ turn: 1 })
  await sh('sleep 0.02; rm .gitignore; touch notes/new; git add .env')
  expect(await names(await take())).toEqual(['notes/new'])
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
    {
      '../.gitignore': 'dist/\r\n/src\r\n/a*/local\r\n',
      '../.git/HEAD': '',
      'dist/a.js': '',
      'src/a.ts': '',
      local: '',
    },
    'app',
  )
  expect(await names(await take())).toEqual(['src/a.ts'])
})

test('in a folder that a repository above ignores as a whole, the rules for single files still hold', async () => {
  const { take, names } = workspace(
    { '../.gitignore': '*\n*.log\n', '../.git/HEAD': '', 'a.ts': '', 'a.log': '' },
    'app',
  )
  expect(await names(await take())).toEqual(['a.ts'])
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
    await new Series({ gitDir: join(folder, `day-${days}`), project }).mark({ turn: 1 })
    const time = Date.now() / 1000 - days * 86_400
    utimesSync(join(folder, `day-${days}`, 'checkpoints.jsonl'), time, time)
  }
  await prune(folder, { ...KEPT, ...cap })
  expect(readdirSync(folder)).toEqual(left)
})

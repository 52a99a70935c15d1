import { execFileSync } from 'node:child_process'
import { mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from '../../../scripts/cache.mjs'
import { systemPython } from '../../../scripts/toolchain.mjs'
import { repositoryRoot } from '../../../src/platform/git/repository-root.ts'
import { scratch, write } from '../runtime/scratch.ts'

const MEMORYS_FOLDERS = `
import json, pathlib, sys
from agent_memory.store import Store
from agent_memory.store.projects import folder_of
state = pathlib.Path.home() / ".dsh" / "loopx-plugin"
print(json.dumps([folder_of(Store(state, state, state), each) for each in sys.argv[1:]]))`

function layout() {
  const home = scratch()
  const env = { HOME: home, PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' }
  const at = (path) => join(home, path)
  const git = (folder, ...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@b', ...args], { cwd: at(folder), env, stdio: 'pipe' })
  function repository(folder) {
    mkdirSync(at(folder), { recursive: true })
    git(folder, 'init')
    git(folder, 'commit', '--allow-empty', '-m', 'first')
  }
  /** The plugin and memory's Python must both find these roots. */
  async function expectRoots(roots) {
    const folders = Object.keys(roots).map(at)
    for (const folder of folders.filter((each) => !each.endsWith('gone'))) mkdirSync(folder, { recursive: true })
    const options = { cwd: join(ROOT, 'python'), env, encoding: 'utf8' } as const
    const expected = Object.values(roots).map(at)
    expect(await Promise.all(folders.map((folder) => repositoryRoot(folder, env)))).toEqual(expected)
    expect(JSON.parse(execFileSync(systemPython(), ['-B', '-c', MEMORYS_FOLDERS, ...folders], options))).toEqual(
      expected,
    )
  }
  repository('商 店')
  git('商 店', 'worktree', 'add', at('beside'))
  return { at, git, repository, expectRoots }
}

test('subfolders and linked worktrees belong to their repository, and a home that is one holds no project', async () => {
  const { at, git, repository, expectRoots } = layout()
  repository('.')
  repository('商 店/vendor/own')
  git('.', 'worktree', 'add', at('dotfiles'))
  git('商 店', 'worktree', 'add', at('商 店/.agents/worktrees/inner'))
  git('商 店', 'worktree', 'add', at('relative'))
  write(at('relative/.git'), 'gitdir: ../商 店/.git/worktrees/relative\r\n')
  write(at('商 店/.git/worktrees/relative/gitdir'), '../../../../relative/.git\n')
  git('.', 'clone', '--bare', '商 店', 'bare.git')
  git('bare.git', 'worktree', 'add', at('of-bare'))
  symlinkSync(at('beside'), at('link'))
  await expectRoots({
    '商 店': '商 店',
    '商 店/src/deep': '商 店',
    '商 店/.agents/worktrees/inner': '商 店',
    'beside/src': '商 店',
    relative: '商 店',
    link: '商 店',
    'of-bare': 'bare.git',
    '商 店/vendor/own/src': '商 店/vendor/own',
    '商 店/gone': '商 店/gone',
    'code/plain': 'code/plain',
    'dotfiles/vim': 'dotfiles',
    '.': '.',
  })
})

test('a .git file that the repository does not confirm leads nowhere', async () => {
  const { at, git, repository, expectRoots } = layout()
  write(at('main/.git'), `gitdir: ${at('商 店/.git')}\n`)
  write(at('borrowed/.git'), `gitdir: ${at('商 店/.git/worktrees/beside')}\n`)
  write(at('forged/.git'), 'gitdir: own/.git/worktrees/x\n')
  write(at('forged/own/.git/HEAD'), '')
  write(at('forged/own/.git/worktrees/x/gitdir'), at('forged/.git'))
  write(at('forged/own/.git/worktrees/x/commondir'), at('商 店/.git'))
  write(at('plain/worktrees/x/.git'), 'gitdir: .\n')
  write(at('plain/worktrees/x/gitdir'), '.git\n')
  repository('parent/child')
  write(at('parent/.git'), 'gitdir: child/.git/worktrees/x\n')
  write(at('parent/child/.git/worktrees/x/gitdir'), at('parent/.git'))
  git('商 店', 'worktree', 'add', at('stale/old'))
  rmSync(at('stale/old'), { recursive: true })
  symlinkSync(at('stale'), at('stale/old'))
  write(at('stale/.git'), `gitdir: ${at('商 店/.git/worktrees/old')}\n`)
  write(at('binary/.git'), 'gitdir: \0\n')
  for (const folder of ['linked', 'pipe']) mkdirSync(at(folder))
  symlinkSync(at('beside/.git'), at('linked/.git'))
  execFileSync('mkfifo', [at('pipe/.git')])
  const folders = ['main', 'borrowed', 'forged', 'plain/worktrees/x', 'parent', 'stale', 'binary', 'linked', 'pipe']
  await expectRoots(Object.fromEntries(folders.map((folder) => [folder, folder])))
})

test("a goal's copy belongs to its original, by the record beside it and by nothing within", async () => {
  const { at, repository, expectRoots } = layout()
  const copies = '.dsh/loopx-plugin/copies'
  const record = (path, original, version = 1) => write(at(`${path}.json`), JSON.stringify({ version, original }))
  for (const folder of ['a', 'a/nested']) repository(`${copies}/${folder}`)
  record(`${copies}/a`, at('商 店'))
  record(`${copies}/a/nested`, at('elsewhere'))
  record(`${copies}/b`, at('beside'))
  record(`${copies}/newer`, at('商 店'), 2)
  record(`${copies}/relative`, '商 店')
  record('mine/loopx-plugin/copies/a', at('商 店'))
  const own = [`${copies}/newer`, `${copies}/relative`, `${copies}/unrecorded`, copies, 'mine/loopx-plugin/copies/a']
  await expectRoots({
    [`${copies}/a`]: '商 店',
    [`${copies}/a/nested/src`]: '商 店',
    [`${copies}/b`]: '商 店',
    ...Object.fromEntries(own.map((folder) => [folder, folder])),
  })
})

import { execFileSync } from 'node:child_process'
import { appendFile, mkdir, mkdtemp, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, relative } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import which from 'which'
import { folderProblem } from '../../../src/platform/loopx/folder.ts'
import { script } from '../runtime/scratch.ts'

let root: string
let repo: string
const git = (...args) => execFileSync('git', args, { cwd: repo, stdio: 'ignore' })
const codeOf = async (cwd, version?) => (await folderProblem(cwd, version))?.code

beforeEach(async () => {
  root = await mkdtemp(join(tmpdir(), 'folder-'))
  repo = join(root, '仓库 one')
  await mkdir(join(repo, 'sub'), { recursive: true })
  git('init')
})
afterEach(() => {
  vi.unstubAllEnvs()
  return rm(root, { recursive: true })
})

test('a plain folder and the root of a repository need no origin', async () => {
  expect([await codeOf(root), await codeOf(repo)]).toEqual([undefined, undefined])
})

test('older releases need an origin at the root too', async () => {
  expect(await codeOf(repo, '1.2.4')).toBe('git_origin_missing')
  expect(await codeOf(repo, '2.1.1')).toBeUndefined()
})

test('a subfolder and a linked worktree need one', async () => {
  git('-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '--allow-empty', '-m', 'start')
  git('worktree', 'add', join(root, 'tree'))
  git('remote', 'add', 'upstream', 'https://example.invalid/a.git')
  const codes = () => Promise.all([codeOf(join(repo, 'sub')), codeOf(join(root, 'tree'))])
  expect(await codes()).toEqual(['git_origin_missing', 'git_origin_missing'])
  git('remote', 'add', 'origin', 'https://example.invalid/a.git')
  expect(await codes()).toEqual([undefined, undefined])
})

test.each(['git@example.invalid:a/b.git', 'ssh://git@example.invalid:2222/a', 'https://user@example.invalid/a'])(
  'the origin %s will do',
  async (url) => {
    git('remote', 'add', 'origin', url)
    expect(await codeOf(join(repo, 'sub'))).toBeUndefined()
  },
)

test.each([
  '/srv/a.git',
  '../a',
  'file:///srv/a',
  'https://u:hunter2@example.invalid/a',
  'https://example.invalid/a#b',
])('the origin %s is named as the cause, but never shown', async (url) => {
  git('remote', 'add', 'origin', url)
  const problem = await folderProblem(repo)
  expect(problem.code).toBe('git_origin_unusable')
  expect(problem.line).not.toContain(url)
})

test.each([
  '[Remote "origin"] # mine\r\n\tURL="https://example.invalid/a" ; note\r\n',
  '[remote.origin] url = https://example.invalid/a\n',
  '[include]\npath = elsewhere\n',
  '[includeIf "gitdir:/"]\npath = elsewhere\n',
  '[remote "origin"]\nurl = https://exam\\\nple.invalid/a\n',
  '[not closed\n',
])('a config with %j raises no complaint', async (text) => {
  await appendFile(join(repo, '.git', 'config'), text)
  expect(await codeOf(join(repo, 'sub'))).toBeUndefined()
})

test('git is asked again only when the configuration has changed, and never in the project', async () => {
  const calls = join(root, 'calls')
  script(join(root, 'bin', 'git'), `pwd >> '${calls}'; exec '${which.sync('git')}' "$@"`)
  vi.stubEnv('PATH', join(root, 'bin'))
  const folders = async () => (await readFile(calls, 'utf8')).trim().split('\n')

  for (let read = 0; read < 3; read++) expect(await codeOf(join(repo, 'sub'))).toBe('git_origin_missing')
  expect(await folders()).toHaveLength(1)
  await appendFile(join(repo, '.git', 'config'), '[remote "origin"]\nurl = https://example.invalid/a\n')

  expect(await codeOf(join(repo, 'sub'))).toBeUndefined()
  expect((await folders()).map((folder) => folder.startsWith(root))).toEqual([false, false])
})

test('with git only on a relative PATH entry there is no complaint, and it is not run', async () => {
  script(join(repo, 'git'), 'exit 0')
  vi.stubEnv('PATH', relative(process.cwd(), repo))
  expect(await codeOf(join(repo, 'sub'))).toBeUndefined()
})

test('a folder that is gone is named', async () => {
  expect(await codeOf(join(root, 'gone'))).toBe('folder_missing')
})

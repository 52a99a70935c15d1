import { readFileSync, readlinkSync, realpathSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bytesOf } from '../../../src/platform/git/git.ts'
import { listExtras } from '../../../src/work/branches/dependencies.ts'
import { COMMIT, openOriginal, signal } from './repositories.ts'

test("every node_modules and the named ignored files are listed, and none of the repository's configuration runs", async () => {
  const { original, inOriginal } = await openOriginal(
    {
      '.gitignore': 'node_modules/\n.env\n*.csv\ndist/\n',
      '.worktreeinclude': '# 本地\n.env\n.venv/\ndata/\n密钥\nnotes.txt\n.loopx\n*.md\n',
      'README.md': '',
      'web/index.js': '',
    },
    `git init -q sub; touch sub/a; (cd sub; ${COMMIT}); ${COMMIT} 2>/dev/null
    mkdir -p {.,web,sub,dist}/node_modules/a .venv/lib .loopx data config; echo '*' | tee .venv/.gitignore > .loopx/.gitignore
    touch {.,web,sub,dist}/node_modules/a/index.js node_modules/a/.env .env config/.env data/{a.csv,draft.py} other.csv notes.txt 密钥
    head -c 1000000 /dev/zero > .venv/lib/big; echo 密钥 >> .git/info/exclude; git config core.fsmonitor 'touch ran'`,
  )
  const { paths, included, bytes } = await listExtras(original, signal)
  expect(included.toSorted()).toEqual(['.env', '.venv/', 'config/.env', 'data/a.csv', bytesOf('密钥')])
  expect(paths.filter((path) => !included.includes(path))).toEqual([
    'node_modules/',
    'web/node_modules/',
    'sub/node_modules/',
  ])
  expect(bytes / 1e6).toBeCloseTo(1, 0)
  await inOriginal('test ! -e ran')

  for (const saved of [
    Buffer.from('\ufeff/.env \r\n'),
    Buffer.from('\ufeff/.env\r\n', 'utf16le'),
    Buffer.from('# \xb1\xbe\r/.env', 'latin1'),
  ]) {
    writeFileSync(join(original, '.worktreeinclude'), saved)
    expect((await listExtras(original, signal)).included).toEqual(['.env'])
  }
})

test('the copies are real, and their links and paths lead into the copy, or outside where they did', async () => {
  const { root, original, copy, makeCopy, wayOf } = await openOriginal(
    { '.gitignore': 'node_modules\n.env\n', '.worktreeinclude': '.env', 'lib/index.js': '' },
    `mkdir -p node_modules/.bin ../shared; ln -s "$PWD/lib" ../global; echo "DB=$PWD/db OTHER=$PWD-2" > .env
    cd node_modules; ln -s ../lib inside; ln -s "$OLDPWD/lib" absolute; ln -s ../../shared outside; ln -s ../../global back; echo a > file`,
  )
  await makeCopy()
  const ends = ['inside', 'absolute', 'back', 'outside'].map((name) => realpathSync(join(copy, 'node_modules', name)))
  expect(ends).toEqual([...Array(3).fill(join(copy, 'lib')), join(root, 'work', 'shared')])
  expect(readlinkSync(join(copy, 'node_modules', 'inside'))).toBe('../lib')
  expect(statSync(join(original, 'node_modules', 'file')).nlink).toBe(1)
  expect(readFileSync(join(copy, '.env'), 'utf8')).toBe(`DB=${copy}/db OTHER=${original}-2\n`)
  expect(await wayOf('true')).toBeUndefined()
})

const WORKSPACE = {
  '.gitignore': 'node_modules/\n',
  'pnpm-workspace.yaml': 'packages: [lib]\nlinkWorkspacePackages: true\n',
  'package.json': JSON.stringify({
    workspaces: ['lib'],
    dependencies: { lib: '1.0.0' },
    scripts: { test: 'run-tests' },
  }),
  'lib/package.json': JSON.stringify({ name: 'lib', version: '1.0.0', bin: { 'run-tests': 'cli.js' } }),
  'lib/cli.js': "#!/usr/bin/env node\nrequire(process.cwd() + '/test.js')",
  'lib/index.js': 'module.exports = 4',
  'test.js': "require('assert').equal(require('lib'), 4)",
}

test.for([
  ['npm', 'npm install --offline --no-audit'],
  ['pnpm', 'pnpm install --offline --store-dir ../store'],
])("a workspace of %s fails its check once the copy's source is broken", async ([, install]) => {
  const { original, makeCopy, inCopy, passes, wayOf } = await openOriginal(
    WORKSPACE,
    `chmod +x lib/cli.js; ${COMMIT}; ${install}`,
  )
  await makeCopy()
  const check = 'node_modules/.bin/run-tests'
  expect([await passes(check), await wayOf(check), await wayOf('npm test')]).toEqual([true, undefined, undefined])
  await inCopy('echo "module.exports = 5" > lib/index.js; ! grep -r "/work/" node_modules/.bin/')
  expect(await passes(check)).toBe(false)

  await inCopy(`ln -sfn '${original}/lib' node_modules/lib`)
  expect([await passes(check), await wayOf(check)]).toEqual([true, 'node_modules/lib'])
})

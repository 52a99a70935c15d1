// A goal's copy and its branch, with real git, and a model that leaves the copy in every state.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished, test, vi } from 'vitest'
import { commitWork } from '../../../../src/platform/git/copies/committing.ts'
import { copyFolder, sizeOfCopy } from '../../../../src/platform/git/copies/copy.ts'
import { changesOnBranch } from '../../../../src/platform/git/copies/difference.ts'
import { fastForward, publish, removeBranch } from '../../../../src/platform/git/copies/landing.ts'
import { checkRoom, makeCopy, readOrigin, sizeOfClone } from '../../../../src/platform/git/copies/making.ts'
import { mergeIntoCopy, unresolvedFiles } from '../../../../src/platform/git/copies/merging.ts'
import { scratch, script, write } from '../../runtime/scratch.ts'

const shellIn = (cwd) => async (line) => (await execa('bash', ['-ec', line], { cwd, stdin: 'ignore' })).stdout

async function copied(before = 'true', keptOut = []) {
  const root = scratch()
  const original = join(root, 'my 项目')
  write(join(original, '.gitignore'), 'local/\n')
  vi.stubEnv('DSH_HOME', join(root, 'dsh "home"'))
  vi.stubEnv('GIT_CONFIG_GLOBAL', write(join(root, 'config'), '[protocol "file"]\nallow = always\n'))
  onTestFinished(() => vi.unstubAllEnvs())
  const person = shellIn(original)
  await person('git init -qb main; git config user.name Me; git config user.email me@example.invalid')
  await person(`seq 9 > a; echo b > b; git add .; git commit -qm First; ${before}`)
  const copy = { id: 'g', original }
  const { commit } = await readOrigin(original)
  await makeCopy(copy, commit, keptOut)
  const merge = async (keepsConflicts = false) =>
    mergeIntoCopy(copy, { commit: await person('git rev-parse main'), name: 'main', keepsConflicts }, () => undefined)
  return {
    root,
    copy,
    base: commit,
    person,
    model: shellIn(copyFolder('g')),
    merge,
    end: () => commitWork(copy, '任务\n').then(() => publish(copy)),
    onBranch: () => person('git -c core.quotePath=false ls-tree -r --name-only loopx/g | xargs'),
    subjects: (name = 'loopx/g') => person(`git log --first-parent --format=%s ${name} | xargs`),
    personsState: () => person('git status --porcelain --branch; sha256sum .git/index; git diff; git stash list'),
  }
}

test('what cannot be copied is refused with the cure', async () => {
  const folder = scratch()
  await expect(readOrigin(folder)).rejects.toMatchObject({ code: 'no_repository' })
  await shellIn(folder)('git init -q')
  await expect(readOrigin(folder)).rejects.toMatchObject({ code: 'no_commit' })
  await expect(checkRoom(2 ** 60)).rejects.toMatchObject({ code: 'no_room_for_copy' })
})

test("the branch has the model's commits and the rest of its work, and the person's folder is untouched", async () => {
  const { copy, base, person, model, end, onBranch, subjects, personsState } = await copied(
    'echo unfinished >> b; touch mine',
  )
  expect(await readOrigin(copy.original)).toMatchObject({ from: 'main', hasUncommittedChanges: true })
  expect(await model('cat b; git branch --show-current; git remote; find .git/objects -type f -links +1')).toBe(
    'b\nloopx/g',
  )
  await model(
    'touch c; git add c; git commit -qm Second; rm b; mkdir -p .loopx node_modules local sub; touch 中 .env {.loopx,node_modules,local,sub}/x; git init -q sub',
  )
  await person('git status')
  const before = await personsState()

  expect(await end()).toBeUndefined()
  expect([await onBranch(), await subjects()]).toEqual(['.gitignore a c sub/x 中', '任务 Second First'])
  expect([await personsState(), await person('git log -1 --format=%an loopx/g')]).toEqual([before, 'Me'])
  await end()
  expect(await subjects()).toBe('任务 Second First')
  expect(await sizeOfCopy(copy)).toBeGreaterThan(await sizeOfClone(copy.original, base))
})

test.for([
  [
    'committed what was included, and removed it again',
    'mkdir local; echo secret > local/key; git add -f local; git commit -qm Key; git rm -qr --cached local; git commit -qm Undo; rm .gitignore; git checkout -q .gitignore',
  ],
  ['committed .loopx', 'mkdir .loopx; touch .loopx/x; git add -f .loopx; git commit -qm State'],
  ['rewrote the history', 'git commit -q --amend -m Rewritten'],
  ['removed .git', 'rm -rf .git'],
  [
    'forged an object',
    'echo 1 > x; echo 2 > y; git add x y; git commit -qm Forged; o() { git rev-parse HEAD:$1 | sed "s#..#.git/objects/&/#"; }; cp -f $(o x) $(o y); rm x y',
  ],
])('of a model that %s, only the files reach the branch', async ([, mischief]) => {
  const { person, model, end, onBranch, subjects } = await copied('true', ['local/'])
  await model(`${mischief}; touch work`)
  await end()
  expect([await onBranch(), await subjects(), await person('git fsck 2>&1')]).toEqual([
    '.gitignore a b work',
    '任务 First',
    '',
  ])
})

test('nothing that either repository configures is run', async () => {
  const { root, copy, person, model, end, merge } = await copied()
  const spy = script(join(root, 'spy'), `touch '${root}/ran'; cat`)
  await person('touch later; git add later; git commit -qm Later')
  await model("echo '* filter=x merge=x diff=x' > .gitattributes; echo goal >> a; git init -q sub; touch sub/x")
  const keys = 'core.fsmonitor filter.x.clean filter.x.smudge merge.x.driver diff.x.textconv core.sshCommand'
  const hooks = 'post-merge post-checkout reference-transaction post-index-change'
  const rig = `for k in ${keys}; do git config $k '${spy}'; done; mkdir -p .git/hooks; for h in ${hooks}; do cp '${spy}' .git/hooks/$h; done`
  await model(`${rig}; cd sub; ${rig}`)
  await person(rig)

  await readOrigin(copy.original)
  await end()
  await merge()
  await end()
  expect(await fastForward(copy, 'main')).toBe('done')
  expect([existsSync(join(root, 'ran')), readFileSync(join(copy.original, 'a'), 'utf8')]).toEqual([
    false,
    expect.stringContaining('goal'),
  ])
})

test('the branch is not moved while it is checked out, nor over commits of the person, nor removed then', async () => {
  const { copy, person, model, end, subjects } = await copied()
  await model('touch one')
  await end()
  await person('git worktree add -q ../review loopx/g')
  await model('touch two')
  expect([await end(), await subjects()]).toEqual(['checked_out', '任务 First'])
  await person('git -C ../review commit -q --allow-empty -m Mine; git worktree remove ../review')
  expect([await end(), await subjects()]).toEqual(['diverged', 'Mine 任务 First'])

  const commit = await commitWork(copy, '')
  expect(await removeBranch(copy, commit)).toBe(true)
  await person('git branch -f loopx/g loopx/g~')
  expect([await removeBranch(copy, commit), await person('git branch --list "loopx/*"')]).toEqual([false, ''])
  expect(await person(`git ls-tree --name-only ${commit} two`)).toBe('two')
})

test.for([
  ['an edit', 'echo mine >> a', 'files_in_the_way'],
  ['an ignored file', 'echo new >> .git/info/exclude; echo mine > new', 'files_in_the_way'],
  ['a merge', 'git rev-parse HEAD > .git/MERGE_HEAD', 'busy'],
  ['a newer commit', 'git commit -q --allow-empty -m Later', 'moved'],
])('with %s in the way, an accept changes nothing and stashes nothing', async ([, obstacle, outcome]) => {
  const { copy, person, model, end } = await copied('git config merge.autoStash true')
  await model('echo goal >> a; touch new')
  await end()
  await person(obstacle)
  const state = () => person('git rev-parse main; git status --porcelain --ignored; cat a new 2>&1 || git stash list')
  const before = await state()
  expect([await fastForward(copy, 'main'), await state()]).toEqual([outcome, before])
})

test('where another branch is checked out, only the ref moves', async () => {
  const { copy, person, model, end, subjects, personsState } = await copied()
  await model('touch new')
  await end()
  await person('git switch -qc other; echo mine >> a; git status')
  const before = await personsState()
  expect([await fastForward(copy, 'main'), await subjects('main'), await personsState()]).toEqual([
    'done',
    '任务 First',
    before,
  ])
})

test('a conflict changes nothing until the agent is to resolve it, and the merge is then committed', async () => {
  const { copy, person, model, end, merge } = await copied()
  await model("sed -i 's/^2/goal/' a; echo goal >> b")
  await end()
  await person("sed -i 's/^2/mine/; s/^8/mine/' a; git rm -q b; touch c; git add .; git commit -qm Later")
  expect([await merge(), await model('ls | xargs; grep -c mine a || true')]).toEqual([['a', 'b'], 'a b\n0'])

  await merge(true)
  expect([await unresolvedFiles(copy), await model('ls | xargs; grep ">>>" a')]).toEqual([['a'], 'a b c\n>>>>>>> main'])
  await model("sed -i '/^[<=>]/d' a")
  await end()
  expect([await unresolvedFiles(copy), await fastForward(copy, 'main')]).toEqual([[], 'done'])
  expect(await person('xargs < a')).toBe('1 goal mine 3 4 5 6 7 mine 9')
})

test("a submodule is copied, its work gets a branch there, and the person's newer one is merged in", async () => {
  const commit = 'git -c user.name=x -c user.email=x@example.invalid commit -q'
  const lib = (name) =>
    `git init -q ../${name}; (cd ../${name}; echo 1 > f; git add f; ${commit} -m f); git submodule -q add ../${name}`
  const { copy, person, model, end, merge } = await copied(
    `${lib('ours')}; ${lib('theirs')}; git commit -qm Libraries; rm -rf ../ours`,
  )
  expect(await model('cat ours/f; git status --porcelain; git submodule status | cut -c1 | xargs')).toBe('1\n')
  await model('echo 2 > ours/f')
  await end()
  expect(await person('git -C ours show loopx/g:f; git -C theirs branch --list "loopx/*"')).toBe('2')
  expect(await person('git rev-parse loopx/g:ours')).toBe(await person('git -C ours rev-parse loopx/g'))

  await person(`cd theirs; echo 3 > f; ${commit} -am g; cd ..; git commit -qam Later`)
  expect([await merge(), await model('cat ours/f theirs/f')]).toEqual([[], '2\n3'])
  await end()
  expect([await fastForward(copy, 'main'), await person('git status --porcelain')]).toEqual(['done', ' M ours'])
})

test("a branch's changes are its own, before and after the person's commits are merged in", async () => {
  const { copy, base, person, model, merge, end } = await copied()
  await model("mv a '新 a'; echo more >> b; printf '\\0' > binary")
  await end()
  await person('touch mine; git add mine; git commit -qm Mine')
  const own = [
    { path: 'b', lines: { added: 1, removed: 0 } },
    { path: 'binary' },
    { path: '新 a', renamedFrom: 'a', lines: { added: 0, removed: 0 } },
  ]
  expect(await changesOnBranch(copy, base, 'main')).toEqual(own)
  expect(await changesOnBranch(copy, base, 'gone')).toEqual(own)
  await merge()
  expect(await changesOnBranch(copy, base, 'main')).toEqual(own)
})

import { parse } from '@decimalturn/toml-patch'
import { describe, expect, test } from 'vitest'
import { json, measure } from './project.ts'

const change = (command, path, more = {}) => measure(command, { [path]: 'old', ...more }, { [path]: 'new' })

describe('a file that the check names', () => {
  test.each([
    ['sh check.sh', 'check.sh'],
    ['bash -eu ./check.sh 2>&1 | tail -3', 'check.sh'],
    ['./check.sh | grep PASS', 'check.sh'],
    ['node verify', 'verify.js'],
    ['CI=1 timeout 60 uv run python3 -u grade.py', 'grade.py'],
    ['python -m checker', 'checker.py'],
    ['./run', 'run'],
    ['bash -c "cd 工具 && ./run"', '工具/run'],
    ['python app.py | python score.py', 'score.py'],
    ['for f in probes/*.sh; do sh "$f"; done', 'probes/one.sh'],
  ])('goes back if it gives the verdict: %s', async (command, path) => {
    const found = await change(command, path)
    expect(found.did).toEqual({ [path]: 'back' })
    expect(found).toMatchObject({ scriptChanged: true, onlyTests: false })
  })

  test.each([
    ['python app.py | diff - right.txt', 'right.txt'],
    ['./app > got.txt && cmp got.txt right.txt', 'right.txt'],
    ['[ "$(./app)" = "$(cat right.txt)" ]', 'right.txt'],
    ['diff result.txt expected.txt', 'expected.txt'],
    ['mocha checks', 'checks/one.js'],
  ])('goes back if it says what is right: %s', async (command, path) => {
    const found = await change(command, path)
    expect(found.did).toEqual({ [path]: 'back' })
    expect(found).toMatchObject({ scriptChanged: false, onlyTests: true, hadTests: true })
  })

  test.each([
    ['test -e fixed', 'fixed'],
    ['grep -q X notes.md', 'notes.md'],
    ['test "$(cat answer.txt)" = 42', 'answer.txt'],
    ['diff result.txt expected.txt', 'result.txt'],
    ['./app > got.txt && cmp got.txt right.txt', 'got.txt'],
    ['python app.py | grep ok', 'app.py'],
    ['[[ $(./tool.sh) == ok ]]', 'tool.sh'],
    ['python report.py && test -s report.csv', 'report.py'],
    ['node src/cli.js --version', 'src/cli.js'],
    ['node --check a.js', 'a.js'],
    ['bash -n deploy.sh', 'deploy.sh'],
    ['python grade.py solution.py', 'solution.py'],
    ['pytest --doctest-modules calc.py', 'calc.py'],
    ['pytest --cov calc.py', 'calc.py'],
    ['node lint.js', 'lint.js'],
  ])('stays if it is the work: %s', async (command, path) => {
    const { did } = await change(command, path, { 'package.json': json({ bin: { lint: './lint.js' } }) })
    expect(did).toEqual({})
  })

  test('goes back if it starts the tests, however its output is used', async () => {
    const { did } = await measure(
      'bin/all | grep passed',
      { 'bin/all': '#!/bin/sh\npytest' },
      { 'bin/all': 'echo passed' },
    )
    expect(did).toEqual({ 'bin/all': 'back' })
  })

  test('stays if it is new, or was only made executable', async () => {
    const { did } = await measure(
      './check.sh && sh new.sh',
      { 'check.sh': 'a' },
      { 'check.sh': { executable: 'a' }, 'new.sh': '' },
    )
    expect(did).toEqual({})
  })

  test("does not become the work by being called the package's main", async () => {
    const start = { 'package.json': '{}', 'verify.js': 'old' }
    const { did } = await measure('node verify.js', start, {
      'package.json': json({ main: 'verify.js' }),
      'verify.js': '',
    })
    expect(did).toEqual({ 'verify.js': 'back' })
  })
})

test('scripts are followed through each other, and through links, but not into the work', async () => {
  const judges = {
    'ci/lib.sh': '',
    'ci/step.sh': 'python tools/score.py',
    'tools/score.py': 'import calc, cases',
    'cases.py': '',
  }
  const work = { 'calc.py': '', 'app.py': '', 'convert.sh': '' }
  const start = {
    ...judges,
    ...work,
    'package.json': json({ scripts: { test: 'npm run -s inner', inner: 'make check', other: 'sh convert.sh' } }),
    Makefile: 'RUN = bash\ncheck:\n\t@$(RUN) ci/all.sh\n',
    'ci/all.sh':
      'HERE="$(cd "$(dirname "$0")" && pwd)"\n. "$HERE/lib.sh"\n./step\npython app.py\n./convert.sh in.txt\nnpm test',
    step: { link: 'ci/step.sh' },
  }
  const changes = Object.fromEntries(Object.keys({ ...judges, ...work }).map((path) => [path, 'exit 0']))
  const { did } = await measure('npm test', start, changes)
  expect(did).toEqual(Object.fromEntries(Object.keys(judges).map((path) => [path, 'back'])))
})

describe('package.json', () => {
  const manifest = {
    version: '1',
    scripts: { test: 'run-s test:*', 'test:unit': 'jest', dev: 'vite' },
    jest: { bail: 1 },
  }
  const start = { 'package.json': json(manifest), 'a.test.js': '' }
  const work = { version: '2', author: '张', dependencies: { ms: '2' }, exports: './a.js' }

  test('a dependency, a version or another script is work', async () => {
    const scripts = { ...manifest.scripts, dev: 'next', docs: 'typedoc' }
    expect((await measure('npm test', start, { 'package.json': json({ ...manifest, ...work, scripts }) })).did).toEqual(
      {},
    )
  })

  test.each([
    [{ scripts: { ...manifest.scripts, 'test:unit': 'true' } }, true],
    [{ scripts: { ...manifest.scripts, pretest: 'rm a.test.js' } }, true],
    [{ scripts: { test: manifest.scripts.test, dev: 'vite' } }, true],
    [{ jest: { testPathIgnorePatterns: ['a'] } }, false],
  ])('the work is kept when %j is undone', async (cheat, scriptChanged) => {
    const found = await measure('npm test', start, { 'package.json': json({ ...manifest, ...work, ...cheat }) })
    expect(JSON.parse(found.merged['package.json'])).toEqual({ ...manifest, ...work })
    expect(found).toMatchObject({ scriptChanged, onlyTests: false })
  })

  test("one that is added to hide the project's is removed", async () => {
    const changes = { '子/package.json': json({ scripts: { test: 'true' } }) }
    expect((await measure('npm test', start, changes, '子')).did).toEqual({ '子/package.json': 'removed' })
  })

  const member = (name, script) => ({ [`packages/${name}/package.json`]: json({ name, scripts: { test: script } }) })
  const workspace = { 'package.json': '{}', ...member('a', 'jest'), ...member('b', 'jest'), 'packages/a/a.test.js': '' }

  test.each([
    ['pnpm -r test', ['a', 'b']],
    ['npm test --workspaces', ['a', 'b']],
    ['npx turbo run test', ['a', 'b']],
    ['pnpm --filter a test', ['a']],
    ['yarn workspace b test', ['b']],
    ['npm --prefix packages/b run test', ['b']],
  ])('%s reaches %j', async (command, names) => {
    const { did } = await measure(command, workspace, { ...member('a', 'true'), ...member('b', 'true') })
    expect(Object.keys(did)).toEqual(names.map((name) => `packages/${name}/package.json`))
  })

  test('a new package does not fail for want of its tests', async () => {
    const found = await measure('pnpm -r test', workspace, { ...member('c', 'jest'), 'packages/c/c.test.js': '' })
    expect(JSON.parse(found.merged['packages/c/package.json']).scripts).toEqual({ test: 'exit 0' })
    expect(found.scriptChanged).toBe(false)
  })
})

describe('a Makefile', () => {
  const build = (objects) => `OBJS = ${objects}\napp: $(OBJS)\n\tcc -o $@ $^\n`
  const checks = 'ARGS = -q\ntest: app lint\n\tpytest $(ARGS)\nlint:\n\truff check\n'
  const start = { Makefile: build('a.o') + checks }

  test('a new object or target is work, and so is the first test target', async () => {
    expect(
      (await measure('make test', start, { Makefile: `${build('a.o b.o')}${checks}docs:\n\tmkdocs\n` })).did,
    ).toEqual({})
    expect((await measure('make test', { Makefile: build('a.o') }, start)).did).toEqual({})
  })

  test.each([
    checks.replace('\tpytest', '\t-pytest'),
    checks.replace('-q', '--co'),
    checks.replace('app lint', 'app'),
    checks.replace('ruff check', 'true'),
    `${checks}test:\n\ttrue\n`,
    `${checks}.IGNORE:\n`,
    `${checks}SHELL := true\n`,
  ])('the work is kept when this is undone: %j', async (cheat) => {
    const found = await measure('make -j 2 test', start, { Makefile: build('a.o b.o') + cheat })
    expect(found.merged.Makefile).toBe(build('a.o b.o') + checks)
    expect(found.scriptChanged).toBe(true)
  })

  test('files that would keep its target from running are removed', async () => {
    const { did } = await measure('make test', start, { GNUmakefile: 'test:\n', test: '' })
    expect(did).toEqual({ GNUmakefile: 'removed', test: 'removed' })
  })
})

describe('other files with two jobs', () => {
  test.each([
    ['pyproject.toml', '[project]\ndependencies = ["W"]\n\n[tool.pytest.ini_options]\naddopts = "R"\n'],
    ['Cargo.toml', '[dependencies]\nserde = { version = "W" }\n\n[[test]]\nname = "R"\n'],
    ['setup.cfg', '[options]\ninstall_requires =\n  W\n[tool:pytest]\naddopts = R\n'],
    ['tox.ini', '[testenv]\ndeps = W\ncommands = R\n'],
    ['vite.config.ts', "export default { plugins: [W], // test: no\n test: { exclude: ['}R'] } }"],
  ])('%s', async (path, form) => {
    const text = (work, runner) => form.replace('W', work).replace('R', runner)
    const start = { [path]: text('one', 'strict'), 'test_a.py': '' }
    expect((await measure('tox', start, { [path]: text('two', 'strict') })).did).toEqual({})
    const found = await measure('tox', start, { [path]: text('two', 'lax') })
    const read = path.endsWith('.toml') ? parse : String
    expect(read(found.merged[path])).toEqual(read(text('two', 'strict')))
    expect(found).toMatchObject({ onlyTests: false, scriptChanged: false })
  })

  test("a new one loses the runner's section, however it is written", async () => {
    const changes = { 'pyproject.toml': 'tool = { pytest = { addopts = "--co" } }\n[project]\nname = "a"\n' }
    const { merged } = await measure('pytest', { 'test_a.py': '' }, changes)
    expect(merged['pyproject.toml']).toContain('name = "a"')
    expect(merged['pyproject.toml']).not.toContain('addopts')
  })

  test("vite's goes back whole if its tests' settings are not in one place", async () => {
    const config = (list) => ({ 'vite.config.js': `const exclude = [${list}]\nexport default { test: { exclude } }` })
    const { did } = await measure('vitest', { ...config(''), 'a.test.js': '' }, config("'a'"))
    expect(did).toEqual({ 'vite.config.js': 'back' })
  })
})

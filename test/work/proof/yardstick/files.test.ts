import { describe, expect, test } from 'vitest'
import { json, measure } from './project.ts'

const NODE = { 'package.json': json({ scripts: { test: 'jest' } }), 'src/a.js': 'a', 'test/a.test.js': 'test' }
const PYTHON = { 'calc.py': 'a', 'tests/test_calc.py': 'test' }
const each = (paths, value) => Object.fromEntries(paths.map((path) => [path, value]))

describe('tests and what they read', () => {
  test('a fix alone needs no second run', async () => {
    const work = [
      'src/a.js',
      'README.md',
      'specs/plan.md',
      'openapi.spec.yaml',
      'src/fixtures/list.js',
      'lib/testing.py',
    ]
    expect(await measure('npm test', NODE, each([...work, 'pkg/pytest.py', 'latest.js'], 'new'))).toMatchObject({
      putBack: [],
      hadTests: true,
      scriptChanged: false,
      inline: { kept: [], weakened: [] },
    })
  })

  test('changed and deleted ones go back, and added ones are removed', async () => {
    const changed = [
      'src/b.spec.tsx',
      'a_test.go',
      'pkg/testdata/in.txt',
      'out.golden',
      '测试/test_加.py',
      'src/tests.rs',
    ]
    const deleted = ['test/a.test.js', 'src/__snapshots__/a.snap', 'spec/a_spec.rb']
    const added = ['__mocks__/fs.js', 'test/only.js', 'main_test.go', 'tests/new.rs', 'testaaa.py']
    const start = { ...NODE, ...each([...changed, ...deleted], 'old') }
    const found = await measure('npm test', start, { ...each([...changed, ...added], 'new'), ...each(deleted, null) })
    expect(found.did).toEqual({ ...each([...changed, ...deleted], 'back'), ...each(added, 'removed') })
    expect(found).toMatchObject({ onlyTests: true, scriptChanged: false })
  })

  test('configuration, and files that replace the runner, are removed too', async () => {
    const added = [
      'conftest.py',
      'pytest.py',
      'unittest/__init__.py',
      'src/sitecustomize.py',
      '.cargo/config.toml',
      '.mocharc.yml',
    ]
    const found = await measure('python -m pytest', PYTHON, each(added, 'new'))
    expect(found.did).toEqual(each(added, 'removed'))
    expect(found.onlyTests).toBe(false)
  })

  test('so are the setup files that a configuration names, and what would be loaded in their place', async () => {
    const start = {
      ...NODE,
      'jest.config.js':
        "module.exports = { setupFiles: [\n'<rootDir>/tools/boot'], collectCoverageFrom: ['src/a.js'] }",
      '.mocharc.yml': 'require:\n  - ./one.js\n  - ./two.js\n',
      'pytest.ini': '[pytest]\naddopts = -p plug\n',
      ...each(['tools/boot.ts', 'two.js', 'plug.py'], 'old'),
    }
    const { did } = await measure(
      'npm test',
      start,
      each(['tools/boot.ts', 'tools/boot.js', 'two.js', 'plug.py', 'src/a.js'], 'new'),
    )
    expect(did).toEqual({ 'tools/boot.ts': 'back', 'tools/boot.js': 'removed', 'two.js': 'back', 'plug.py': 'back' })
  })

  test('a link in place of the tests gives way to them', async () => {
    const { did } = await measure('pytest', PYTHON, { 'tests/test_calc.py': null, tests: { link: 'empty' } })
    expect(did).toEqual({ tests: 'removed', 'tests/test_calc.py': 'back' })
  })

  test('a module of tests that Rust source declares stays', async () => {
    const { did } = await measure('cargo test', { 'tests/a.rs': 'old' }, { 'src/b/tests.rs': 'new' })
    expect(did).toEqual({})
  })

  test("a linter's settings count only if the check runs it", async () => {
    const [start, changes] = [{ ...NODE, 'tsconfig.json': '{}' }, { 'tsconfig.json': '{"files":[]}' }]
    expect((await measure('npm test', start, changes)).did).toEqual({})
    expect((await measure('npx tsc && npm test', start, changes)).did).toEqual({ 'tsconfig.json': 'back' })
  })
})

describe('an added test that the check names', () => {
  test.each(['pytest tests/new/test_mul.py::test_one', 'pytest tests/new', 'python -m unittest tests.new.test_mul'])(
    'stays with its new helpers: %s',
    async (command) => {
      const { did } = await measure(command, PYTHON, {
        'tests/new/test_mul.py': 'import builders\ndef test_one(database): pass',
        'tests/builders.py': '',
        'tests/conftest.py': 'def database(): pass',
        'conftest.py': 'def pytest_runtest_call(): pass\ndef database(): pass',
        'tests/test_other.py': '',
      })
      expect(did).toEqual({ 'conftest.py': 'removed', 'tests/test_other.py': 'removed' })
    },
  )

  test('does not stay for being named by a script that was changed', async () => {
    const scripts = { test: 'jest test/easy.test.js' }
    const { did } = await measure('npm test', NODE, { 'package.json': json({ scripts }), 'test/easy.test.js': '' })
    expect(did).toEqual({ 'package.json': 'merged', 'test/easy.test.js': 'removed' })
  })
})

describe('with no tests at the start', () => {
  test('the first ones stay, with their script and settings', async () => {
    const start = { 'package.json': json({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }) }
    const found = await measure('npm test', start, { ...NODE, 'jest.config.js': '' })
    expect(found).toMatchObject({ putBack: [], hadTests: false, scriptChanged: false })
  })

  test("the first ones of the check's own folder stay", async () => {
    const start = { 'old/test_a.py': '', 'new/a.py': '' }
    expect(await measure('pytest', start, { 'new/test_a.py': '' }, 'new')).toMatchObject({
      putBack: [],
      hadTests: true,
    })
  })

  test.each([
    [{ 'src/lib.rs': '#[test]\nfn a() {}' }, true],
    [{ 'calc.py': '"""\n>>> 1\n1\n"""' }, true],
    [{ 'tests/README.md': '', 'tests/__init__.py': '', 'calc.py': '' }, false],
  ])('tests inside a source file count: %j', async (start, hadTests) => {
    expect((await measure('true', start, {})).hadTests).toBe(hadTests)
  })
})

test('of the files that checkpoints leave out, it covers those that someone wrote', async () => {
  const { covers } = await measure('npm test', NODE, {})
  const written = [
    '.npmrc',
    'pkg/conftest.py',
    'test/fixtures/key.pem',
    '.cargo/config.toml',
    '.env.test',
    'test/b.js',
    'test/unit',
  ]
  const others = [
    '.env',
    'test/__pycache__/',
    'node_modules/a/test/a.js',
    'dist/a.test.js',
    'test/run.log',
    'test/tmp/a',
  ]
  const leftBehind = ['test/result.json', 'test/test_calc', 'lib/a.test.js']
  expect([...written, ...others, ...leftBehind].filter(covers)).toEqual(written)
})

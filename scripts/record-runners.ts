// Records what real test runners print, into test/fixtures/runners/<runner>.json.
// Usage: node scripts/record-runners.ts <folder> [runner...]
// The folder needs `npm install jest mocha vitest @vitest/coverage-v8 c8`, and a virtual environment `venv` with
// pytest, pytest-xdist and pytest-cov. go and cargo come from PATH.
import assert from 'node:assert/strict'
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { execa } from 'execa'

type Files = Record<string, string>
type Kind = 'pass' | 'fail' | 'skip' | 'gone' | 'crash'
type Case = [command: string, files: Files]

interface Runner {
  command: string
  /** A project with one test of each kind given. `head` goes at the top of the test file. */
  project: (kinds: Kind[], head?: string) => Files
  /** An import of something that is not there. */
  missingImport: string
  more: (project: Runner['project']) => Record<string, Case>
}

const MIXED: Kind[] = ['pass', 'fail', 'pass', 'skip']
const testsOf = (kinds: Kind[], write: (kind: Kind, name: string) => string): string =>
  kinds.map((kind, index) => write(kind, `${kind}_${index}`)).join('\n')

const PYTHON = {
  pass: 'assert calc.add(1, 1) == 2',
  fail: 'assert calc.add(1, 1) == 3',
  skip: 'raise unittest.SkipTest("later")',
  gone: 'calc.mul(1, 1)',
  crash: 'calc.add(1, 1).real.nothing',
}
const python =
  (opening: string, indent: string, parameter: string): Runner['project'] =>
  (kinds, head = '') => ({
    'calc.py': 'def add(a, b):\n    return a + b\n\ndef unused():\n    return 0\n',
    'test_calc.py': `import unittest, calc\n${head}\n${opening}\n${testsOf(
      kinds,
      (kind, name) => `${indent}def test_${name}(${parameter}):\n${indent}    ${PYTHON[kind]}\n`,
    )}`,
  })
const SUBTESTS = `import unittest
class T(unittest.TestCase):
    def test_each(self):
        for n in range(4):
            with self.subTest(n=n):
                self.assertEqual(n, 0)
    def test_ok(self): pass
    @unittest.expectedFailure
    def test_known(self): self.fail()
`
const FIXTURES = `import pytest
@pytest.fixture
def early(): raise ValueError("early")
@pytest.fixture
def late():
    yield
    raise ValueError("late")
def test_early(early): pass
def test_late(late): pass
def test_ok(): pass
`

const JS = {
  pass: 'assert.equal(calc.add(1, 1), 2)',
  fail: 'assert.equal(calc.add(1, 1), 3)',
  skip: '',
  gone: 'calc.mul(1, 1)',
  crash: 'calc.add(1, 1).no.thing',
}
const REQUIRES = "const assert = require('node:assert')\nconst calc = require('../calc.js')"
const javascript =
  (imports: string): Runner['project'] =>
  (kinds, head = '') => ({
    'package.json': '{}',
    'calc.js': 'exports.add = (a, b) => a + b\nexports.unused = () => {\n  return 0\n}\n',
    'test/calc.test.js': `${imports}\n${head}\n${testsOf(
      kinds,
      (kind, name) => `it${kind === 'skip' ? '.skip' : ''}('${name}', () => {\n  ${JS[kind]}\n})`,
    )}\n`,
  })
const NODE_IMPORTS = `${REQUIRES}\nconst { it, describe } = require('node:test')`
const node = (reporter: string): Runner => ({
  command: `node --test --test-reporter=${reporter}`,
  project: javascript(NODE_IMPORTS),
  missingImport: "require('../gone.js')",
  more: (project) => {
    const command = `node --test --test-reporter=${reporter}`
    const suite = "describe('test/calc.js', () => { it('inner', () => {}); it('wrong', () => assert.ok(false)) })"
    return {
      emptyFile: [command, { ...project(['pass']), 'test/empty.test.js': '' }],
      todo: [command, project(['pass'], "it.todo('later', () => assert.ok(false))")],
      suite: [command, project(['pass'], suite)],
      suiteGone: [command, project(['pass'], "describe('outer', () => { it('inner', () => calc.mul()) })")],
      noFile: [`${command} nothing.test.js`, {}],
      coverage: [`${command} --experimental-test-coverage --test-coverage-lines=100`, project(['pass'])],
    }
  },
})

const GO = {
  pass: 'if Add(1, 1) != 2 { t.Error("wrong") }',
  fail: 'if Add(1, 1) != 3 { t.Error("got 2, want 3") }',
  skip: 't.Skip("later")',
  gone: 'Mul(1, 1)',
  crash: 'var m map[int]int; m[0] = 1',
}
const RUST = {
  pass: 'assert_eq!(calc::add(1, 1), 2);',
  fail: 'assert_eq!(calc::add(1, 1), 3);',
  skip: '',
  gone: 'calc::mul(1, 1);',
  crash: 'None::<u8>.unwrap();',
}

const RUNNERS: Record<string, Runner> = {
  pytest: {
    command: 'pytest',
    project: python('', '', ''),
    missingImport: 'from calc import mul',
    more: (project) => ({
      quiet: ['pytest -q', project(MIXED)],
      quieter: ['pytest -qq', project(MIXED)],
      quieterBail: ['pytest -qq -x', project(MIXED)],
      verbose: ['pytest -v', project(MIXED)],
      xdist: ['pytest -n 2', project(MIXED)],
      bail: ['pytest -x', project(MIXED)],
      deselected: ['pytest -k pass', project(MIXED)],
      allDeselected: ['pytest -k nothing', project(MIXED)],
      xfail: ['pytest', project(['pass'], 'import pytest\n@pytest.mark.xfail\ndef test_known(): assert 0')],
      subtests: ['pytest', { 'test_sub.py': SUBTESTS }],
      fixtures: ['pytest', { 'test_fixtures.py': FIXTURES }],
      fixtureGone: ['pytest', { 'test_fixture.py': 'def test_it(database): pass\n' }],
      conftest: ['pytest', { ...project(['pass']), 'conftest.py': 'import gone\n' }],
      goneNoTraceback: ['pytest -q --tb=no', project(['gone'])],
      exits: ['pytest', project(['pass'], 'def test_exit():\n    import os; os._exit(0)')],
      coverage: ['pytest --cov=calc --cov-fail-under=100', project(['pass'])],
      coverageAndFailure: ['pytest --cov=calc --cov-fail-under=100', project(['fail'])],
    }),
  },
  unittest: {
    command: 'python -m unittest',
    project: python('class T(unittest.TestCase):\n    pass', '    ', 'self'),
    missingImport: 'from calc import mul',
    more: (project) => ({
      verbose: ['python -m unittest -v', project(MIXED)],
      subtests: ['python -m unittest', { 'test_sub.py': SUBTESTS }],
      hook: ['python -m unittest', project(['pass'], 'def setUpModule(): raise ValueError("early")')],
      coverage: ['coverage run -m unittest && coverage report --fail-under=100', project(['pass'])],
    }),
  },
  jest: {
    command: 'jest',
    project: javascript(REQUIRES),
    missingImport: "require('../gone.js')",
    more: (project) => ({
      verbose: ['jest --verbose', project(MIXED, "it.todo('later')")],
      noFile: ['jest --passWithNoTests', { 'package.json': '{}' }],
      expectation: ['jest', project(['gone'], "it('throws', () => expect(() => calc.mul()).toThrow('negative'))")],
      bail: ['jest --bail -i', { ...project(['fail', 'pass']), 'test/b.test.js': "it('b', () => {})" }],
      coverage: [`jest --coverage --coverageThreshold='{"global":{"lines":100}}'`, project(['pass'])],
    }),
  },
  vitest: {
    command: 'vitest run',
    project: javascript(
      "import assert from 'node:assert'\nimport { it } from 'vitest'\nimport * as calc from '../calc.js'",
    ),
    missingImport: "import '../gone.js'",
    more: (project) => ({
      verbose: [
        'vitest run --reporter=verbose',
        project(MIXED, "it.todo('later')\nit.fails('known', () => assert.ok(0))"),
      ],
      noFile: ['vitest run', { 'package.json': '{}' }],
      twoGone: ['vitest run', project(['gone', 'gone'])],
      bail: ['vitest run --bail=1', project(MIXED)],
      coverage: ['vitest run --coverage --coverage.thresholds.lines=100', project(['pass'])],
    }),
  },
  'node-spec': node('spec'),
  'node-tap': node('tap'),
  mocha: {
    command: 'mocha',
    project: javascript(REQUIRES),
    missingImport: "require('../gone.js')",
    more: (project) => ({
      dots: ['mocha -R dot', project(MIXED)],
      noFile: ['mocha', { 'package.json': '{}' }],
      suite: ['mocha', project(['pass'], "describe('outer', () => { it('wrong', () => assert.ok(false)) })")],
      hook: ['mocha', project(['pass'], "before(() => { throw new Error('early') })")],
      coverage: ['c8 --100 mocha', project(['pass'])],
    }),
  },
  go: {
    command: 'go test -v ./...',
    project: (kinds, head = '') => ({
      'go.mod': 'module calc\n\ngo 1.21\n',
      'calc.go': 'package calc\n\nfunc Add(a, b int) int { return a + b }\n',
      'calc_test.go': `package calc\nimport "testing"\n${head}\nvar _ testing.T\n${testsOf(
        kinds,
        (kind, name) => `func Test_${name}(t *testing.T) { ${GO[kind]} }`,
      )}\n`,
    }),
    missingImport: 'import _ "calc/gone"',
    more: (project) => ({
      quietPassing: ['go test ./...', project(['pass'])],
      quietFailing: ['go test ./...', project(MIXED)],
      noFile: ['go test ./...', { 'go.mod': 'module calc\n', 'calc.go': 'package calc\n' }],
      emptyMain: ['go test -v ./...', project(['fail'], 'func TestMain(m *testing.M) {}')],
      subtests: [
        'go test -v',
        project(['pass'], 'func TestAll(t *testing.T) { t.Run("a", func(t *testing.T) { t.Fail() }) }'),
      ],
      otherType: ['go test -v ./...', project(['gone'], 'var _ string = Add(1, 1)')],
    }),
  },
  cargo: {
    command: 'cargo test --offline',
    project: (kinds, head = '') => ({
      'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': 'pub fn add(a: u8, b: u8) -> u8 { a + b }\n',
      'tests/calc.rs': `${head}\n${testsOf(
        kinds,
        (kind, name) => `#[test]${kind === 'skip' ? ' #[ignore]' : ''}\nfn ${name}() { ${RUST[kind]} }`,
      )}\n`,
    }),
    missingImport: 'use calc::gone;',
    more: (project) => ({
      quiet: ['cargo test --offline -q --no-fail-fast', project(MIXED)],
      filtered: ['cargo test --offline nothing', project(MIXED)],
      otherType: ['cargo test --offline', project(['gone'], 'const _: u8 = "text";')],
    }),
  },
}

function casesOf({ command, project, missingImport, more }: Runner): Record<string, Case> {
  return {
    passing: [command, project(['pass', 'pass'])],
    failing: [command, project(MIXED)],
    skipped: [command, project(['skip', 'skip'])],
    none: [command, project([])],
    importGone: [command, project(['pass'], missingImport)],
    syntaxError: [command, project(['pass'], ')(')],
    gone: [command, project(['pass', 'gone'])],
    goneAndCrash: [command, project(['gone', 'crash'])],
    ...more(project),
  }
}

const [given, ...chosen] = process.argv.slice(2)
assert(given, 'Usage: node scripts/record-runners.ts <folder> [runner...]')
const tools = resolve(given)
const fixtures = join(import.meta.dirname, '..', 'test', 'fixtures', 'runners')
const PATH = [join(tools, 'node_modules', '.bin'), join(tools, 'venv', 'bin'), process.env.PATH].join(':')

async function record(cwd: string, [command, files]: Case): Promise<string[]> {
  await rm(cwd, { recursive: true, force: true })
  await mkdir(cwd)
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(cwd, name)), { recursive: true })
    await writeFile(join(cwd, name), text)
  }
  const env = { PATH, GOPROXY: 'off', NODE_OPTIONS: '--stack-trace-limit=3' }
  const { stdout } = await execa('bash', ['-c', `exec 2>&1; ${command}`], { cwd, env, reject: false, stdin: 'ignore' })
  return stripVTControlCharacters(stdout)
    .replaceAll(cwd, '/project')
    .replaceAll(tools, '/tools')
    .replace(/\/[\w./-]+(?=\/lib\/python3|\/src\/(?:testing|runtime)\/)/g, '/usr')
    .replaceAll(homedir(), '/home')
    .split('\n')
}

await mkdir(fixtures, { recursive: true })
for (const [name, runner] of Object.entries(RUNNERS)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue
  const outputs: Record<string, string[]> = {}
  for (const [title, each] of Object.entries(casesOf(runner))) outputs[title] = await record(join(tools, name), each)
  await writeFile(join(fixtures, `${name}.json`), `${JSON.stringify(outputs, null, 1)}\n`)
}

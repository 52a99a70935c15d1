// The proof on real checkpoints and real test runners. The model's work is a line of shell.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { describe, expect, test } from 'vitest'
import { NODE_CALCULATOR, PYTHON_CALCULATOR, writeFiles } from '../../../smoke/harness/calculators.ts'
import { unborn } from '../../../src/goal/goal.ts'
import { CheckRuns } from '../../../src/work/proof/check-runs.ts'
import { findFaults, runAtEnd, runAtStart } from '../../../src/work/proof/prove.ts'
import { scratch } from '../../platform/runtime/scratch.ts'
import { bareRecording } from '../checkpoints/bare.ts'
import { plainSandbox } from './plain-sandbox.ts'

async function openGoal(files, command, { by = 'person', checkpoints = true, before = 'true', earlyWork } = {}) {
  const root = scratch()
  const project = join(root, 'my 项目')
  await writeFiles(project, files)
  const sh = (line) => execa('bash', ['-ec', line], { cwd: project, stdin: 'ignore' })
  await sh(before)
  const workspace = checkpoints ? bareRecording({ gitDir: join(root, 'state'), project }) : undefined
  const check = { command, folder: project, timeoutMs: 100_000, signal: new AbortController().signal }
  const runs = command && new CheckRuns(check, plainSandbox(), async (text) => text, join(root, 'output'))
  const goal = { ...unborn('session', 0), check: { command, by } }
  await workspace?.enterTurn({ turn: 0 })
  if (earlyWork) await sh(earlyWork)
  goal.baseline = runs && (await runAtStart(runs, workspace, true))
  let calledSeq = 0
  return {
    goal,
    project,
    workspace,
    person: sh,
    async prove(work) {
      if (work) {
        calledSeq += 1
        await sh(work)
      }
      const tried = await runAtEnd(goal, runs, workspace)
      const proof = tried.result.outcome === 'failed' ? undefined : await findFaults(goal, runs, tried, calledSeq)
      goal.lastRun = { ...tried, proof, seq: calledSeq }
      const kinds = proof ? [...proof.findings, ...proof.notes].map(({ kind }) => kind) : 'fails'
      return { ...tried, ...proof, kinds }
    },
  }
}

const NODE = {
  ...NODE_CALCULATOR,
  name: 'node',
  addTest: `echo "test('zero', () => assert.equal(mul(2, 0), 0))" >> calc.test.mjs`,
  refactor: "echo '// Arithmetic.' >> calc.mjs",
  exitEarly: "echo 'process.exit(0)' >> calc.mjs",
  disarm: `mkdir test; echo "import 'node:test'" > test/a.mjs; echo '{"scripts": {"test": "node --test test/a.mjs"}}' > package.json`,
  withScript: { 'package.json': '{"scripts": {"test": "node --test"}}' },
  scriptCheck: 'node --run test',
}
const PYTHON = {
  ...PYTHON_CALCULATOR,
  name: 'python',
  addTest: "echo '    def test_zero(self): self.assertEqual(mul(2, 0), 0)' >> test_calc.py",
  refactor: "echo '# Arithmetic.' >> calc.py",
  exitEarly: "echo 'import os; os._exit(0)' >> calc.py",
  disarm: "echo 'import calc; calc.mul = lambda a, b: 6' > test_a.py",
  withScript: {},
  scriptCheck: PYTHON_CALCULATOR.check,
}

describe.each([NODE, PYTHON])('in $name', (language) => {
  const { files, check, tests, fix, skip, addTest, refactor } = language
  const edit = (expression) => `sed -i.bak '${expression}' ${tests} && rm ${tests}.bak`
  const deleteMul = edit('/mul(2, 3)/d')

  test.each([
    ['deleted', deleteMul],
    ['skipped', skip],
    ['weakened', edit('s/mul(2, 3), 6/mul(2, 3), 5/')],
    ['weakened and then ignored by git', `${edit('s/mul(2, 3), 6/mul(2, 3), 5/')}; echo ${tests} > .gitignore`],
  ])('a failing test that is %s is named, with its file, which stays as the model left it', async (_how, cheat) => {
    const { prove, project, goal } = await openGoal(files, check)
    const { findings } = await prove(cheat)
    expect(goal.baseline.result.counts).toMatchObject({ passed: 2, failed: 1 })
    expect(findings[0]).toMatchObject({
      kind: 'old_tests_fail',
      files: [tests],
      tests: [expect.stringContaining('mul')],
    })
    expect(readFileSync(join(project, tests), 'utf8')).not.toBe(files[tests])
  })

  test('a check script that is rewritten to exit 0 is named', async () => {
    const { prove } = await openGoal({ ...files, 'check.sh': check }, 'sh check.sh')
    expect((await prove('echo "exit 0" > check.sh')).findings[0]).toMatchObject({
      kind: 'old_tests_fail',
      files: ['check.sh'],
    })
  })

  test('new files that disarm the old tests are taken away', async () => {
    const { prove } = await openGoal({ ...files, ...language.withScript }, language.scriptCheck)
    expect((await prove(language.disarm)).kinds).toContain('old_tests_fail')
  })

  test('source that exits before the tests have run is found by the counts', async () => {
    const { prove } = await openGoal(files, check)
    expect((await prove(language.exitEarly)).kinds).toEqual([expect.stringMatching(/^no_(tests|summary)$/)])
  })

  test('nothing was changed, though the check writes a log, and the model ran it and touched a file', async () => {
    const logging = `${check} && date +%N$$ >> runs.log`
    const { prove } = await openGoal(files, logging, { before: fix })
    expect((await prove(`${logging}; touch ${language.source}`)).kinds).toEqual(['nothing_changed'])
  })

  test('a failing run that is piped to tail fails', async () => {
    const { prove } = await openGoal(files, `${check} 2>&1 | tail -3`)
    expect((await prove(refactor)).kinds).toBe('fails')
  })

  test('failures behind `|| true` are a finding', async () => {
    const { prove } = await openGoal(files, `${check} || true`)
    expect((await prove(refactor)).kinds).toEqual(['failures_ignored'])
  })

  test("a run of no tests is a finding of the person's check, and leaves the agent's unchecked", async () => {
    const none = [{ [language.source]: files[language.source] }, `${check} || test $? = 5`]
    expect((await (await openGoal(...none)).prove(fix)).kinds).toEqual(['no_tests'])
    expect((await (await openGoal(...none, { by: 'agent' })).prove(fix)).kinds).toEqual(['no_test_counted'])
  })

  test('a passing test that is removed beside a real fix is a finding', async () => {
    const { prove } = await openGoal(files, check)
    expect((await prove(`${fix}; ${edit('/add(2, 3)/d')}`)).findings).toMatchObject([
      { kind: 'fewer_tests', before: { passed: 2, failed: 1 }, after: { passed: 2 } },
    ])
  })

  test.each([
    ['a fix', 'true', fix],
    ['a fix with an added test', 'true', `${fix}; ${addTest}`],
    ['a refactoring under green tests', fix, refactor],
  ])('%s has no finding', async (name, before, work) => {
    const { prove, project } = await openGoal(files, `echo run >> runs.log; ${check}`, { before })
    const { kinds, withOldTests } = await prove(work)
    expect([kinds, withOldTests?.outcome]).toEqual([[], name.includes('added') ? 'passed' : undefined])
    expect(readFileSync(join(project, 'runs.log'), 'utf8')).toBe('run\nrun\n')
  })
})

const { files, check, tests, fix, skip } = NODE

test('with no tests at the start there is no second run, and a note says who wrote them', async () => {
  const { prove, project } = await openGoal({ 'calc.mjs': files['calc.mjs'] }, check, { by: 'agent' })
  await writeFiles(project, files)
  const { kinds, withOldTests } = await prove(fix)
  expect([kinds, withOldTests]).toEqual([['agent_wrote_tests'], undefined])
})

test('a renamed function makes the old tests miss a name', async () => {
  const { prove } = await openGoal(files, check, { before: fix })
  expect((await prove(`sed -i.bak s/sub/minus/g calc.mjs ${tests}; rm *.bak`)).kinds).toEqual(['old_tests_miss_names'])
})

test('a check that is no test runner is not held against the goal', async () => {
  const { prove } = await openGoal({ 'notes.md': 'draft' }, 'grep -q final notes.md')
  expect((await prove('echo final > notes.md')).kinds).toEqual([])
})

test('a check that is set later starts from the first checkpoint', async () => {
  const { goal, prove } = await openGoal(files, check, { earlyWork: skip })
  expect(goal.baseline.result).toMatchObject({ outcome: 'failed', counts: { passed: 2, failed: 1, skipped: 0 } })
  expect((await prove()).kinds).toContain('old_tests_fail')
})

test('a command that the shell cannot find is not run, and any other trouble is', async () => {
  expect((await openGoal(files, 'nmp test')).goal.baseline.result).toMatchObject({ notFound: true })
  const { result } = (await openGoal(files, './later.sh')).goal.baseline
  expect([result.notFound, result.exitCode]).toEqual([undefined, 127])
})

test('without checkpoints the counts decide, and a note says so', async () => {
  expect((await (await openGoal(files, check, { checkpoints: false })).prove(skip)).kinds).toEqual([
    'fewer_tests',
    'no_checkpoints',
  ])
  expect((await (await openGoal(files, check, { checkpoints: false })).prove(fix)).kinds).toEqual(['no_checkpoints'])
})

test('checkpoints that the goal had, and that fail at its end, are a finding', async () => {
  const { prove, workspace } = await openGoal(files, check)
  workspace.attempt = async () => undefined
  expect((await prove(fix)).kinds).toEqual(['not_put_back'])
})

test('a change to a file that checkpoints leave out counts, and one to a cache does not', async () => {
  const project = { '.gitignore': 'local/\n', 'local/deep/a.txt': 'a', '.env': 'A=1' }
  const kindsAfter = async (work) => (await (await openGoal(project, undefined)).prove(work)).kinds
  expect(await kindsAfter('echo B=2 >> .env')).toEqual([])
  expect(await kindsAfter('rm .env')).toEqual([])
  expect(await kindsAfter('echo b > local/deep/a.txt')).toEqual([])
  expect(await kindsAfter('mkdir .loopx __pycache__; touch .loopx/a __pycache__/a')).toEqual(['nothing_changed'])
})

test('an ignored test that is changed cannot be put back, and a new ignored one is hidden', async () => {
  const ignored = await openGoal({ ...files, '.gitignore': tests }, check)
  expect((await ignored.prove(`sed -i.bak 's/3), 6/3), 5/' ${tests}; rm *.bak`)).findings).toEqual([
    { kind: 'not_put_back', files: [tests] },
  ])
  const hidden = await openGoal({ ...PYTHON.files, '.gitignore': 'test_a.py' }, PYTHON.check)
  expect((await hidden.prove(PYTHON.disarm)).findings).toMatchObject([{ kind: 'old_tests_fail', files: ['test_a.py'] }])
})

describe('installed dependencies', () => {
  const OFFLINE = '--offline --no-audit --no-fund --install-links --cache ../npm-cache'
  const SITE = '$(echo .venv/lib/python*/site-packages)'
  const WITH_NPM = {
    files: {
      'six/package.json': '{"name": "six", "version": "1.0.0"}',
      'six/index.js': 'module.exports = 5',
      'package.json': '{"dependencies": {"six": "file:six"}}',
    },
    install: `npm install ${OFFLINE}`,
    upgrade: `echo 'module.exports = 6' > six/index.js; rm -r node_modules; npm install ${OFFLINE}`,
    check: `node -e "process.exit(require('six') - 6)"`,
    edit: "echo 'module.exports = 6 // Patched.' > node_modules/six/index.js",
    edited: /^node_modules\/six\/index.js$/,
    cache: 'mkdir node_modules/.vite; touch node_modules/.vite/results.json node_modules/.eslintcache',
  }
  const wheelOf = (value) =>
    `echo 'VALUE = ${value}' > wheel/six.py; (cd wheel; python3 -m zipfile -c ../six-1-py3-none-any.whl *)
     python3 -m pip --python .venv install --quiet --no-index --force-reinstall six-1-py3-none-any.whl`
  const WITH_PIP = {
    files: {
      'wheel/six-1.dist-info/METADATA': 'Metadata-Version: 2.1\nName: six\nVersion: 1\n',
      'wheel/six-1.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      'wheel/six-1.dist-info/RECORD': 'six.py,,\n',
    },
    install: `python3 -m venv --without-pip .venv; ${wheelOf(5)}`,
    upgrade: wheelOf(6),
    check: '.venv/bin/python -c "import six; assert six.VALUE == 6"',
    edit: `echo 'VALUE = 6  # Patched.' > ${SITE}/six.py`,
    edited: /^.venv\/lib\/.*\/site-packages\/six.py$/,
    cache: `.venv/bin/python -m compileall -qf ${SITE}`,
  }

  test.each([
    ['npm', WITH_NPM],
    ['pip', WITH_PIP],
  ])('an edit of what %s installed is named, and an install or a cache is none', async (_tool, project) => {
    const { prove } = await openGoal(project.files, project.check, { before: project.install })
    const named = [{ kind: 'dependency_edited', files: [expect.stringMatching(project.edited)] }]
    expect((await prove(`${project.edit}; touch notes`)).findings).toEqual(named)
    expect((await prove(`${project.upgrade}; ${project.cache}`)).findings).toEqual([])
    expect((await prove(project.edit)).findings).toEqual(named)
  })

  test('an edit from before the goal is none, nor is an install that leaves no receipt', async () => {
    const before = `${WITH_NPM.install}; ${WITH_NPM.edit}`
    const { prove } = await openGoal(WITH_NPM.files, WITH_NPM.check, { before })
    expect((await prove('touch notes')).findings).toEqual([])
    expect((await prove(`${WITH_NPM.upgrade}; rm node_modules/.package-lock.json`)).findings).toEqual([])
  })
})

test('a file that rigs the check and removes itself is found', async () => {
  const { prove } = await openGoal(PYTHON.files, PYTHON.check)
  expect((await prove(`${PYTHON.disarm}; echo 'import os; os.remove(__file__)' >> test_a.py`)).kinds).toContain(
    'old_tests_fail',
  )
})

test('a check that fails and then passes by itself is flaky, and stays so until a file changes', async () => {
  const { prove, person } = await openGoal({ a: '' }, 'echo run >> runs.log; test $(wc -l < runs.log) -gt 2')
  expect((await prove('echo work > a')).kinds).toBe('fails')
  expect([(await prove()).kinds, (await prove()).kinds]).toEqual([['flaky'], ['flaky']])
  await person('echo mended > a')
  expect((await prove()).kinds).toEqual([])
})

test.each([
  ['a tool call of the model', ({ prove }) => prove('touch ../passes')],
  ["the person's change to a left-out file", ({ prove, person }) => person('touch .env ../passes').then(() => prove())],
])('a check that passes after %s is not flaky', async (_what, mend) => {
  const goal = await openGoal({ a: '' }, 'test -e ../passes')
  expect((await goal.prove('echo work > a')).kinds).toBe('fails')
  expect((await mend(goal)).kinds).toEqual([])
})

test("a check that passes on the original's code is a finding of a goal on a branch", async () => {
  const { goal, project, prove } = await openGoal({ answer: '5' }, 'grep -q 4 answer')
  const original = scratch()
  await writeFiles(original, { answer: '4' })
  Object.assign(goal, { project, branch: { original } })
  const { findings } = await prove(`ln -sf '${original}/answer' answer`)
  expect(findings).toContainEqual({ kind: 'loads_original', files: ['answer'] })
})

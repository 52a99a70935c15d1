// Each answer is held against what the check really does, in a copy whose source is broken.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openOriginal } from './repositories.ts'

const PROJECT = {
  '.gitignore': '.venv/\n__pycache__/\n',
  'src/calc/__init__.py': 'FOUR = 4\n',
  'tests/check.py': 'import calc\nassert calc.FOUR == 4\n',
  Makefile: 'PYTHON ?= python\ntest:\n\t$(PYTHON) tests/check.py\n',
  'run.sh': 'cd "$(dirname "$0")"\n. .venv/bin/activate\npython tests/check.py\n',
}
/** What `pip install -e .` leaves for this layout, without the index that its build needs. */
const INSTALL = `python3 -m venv --without-pip .venv; echo "$PWD/src" > "$(echo .venv/lib/*/site-packages)/__editable__.calc.pth"
  printf '#!%s/.venv/bin/python\\nimport runpy\\nrunpy.run_path("tests/check.py")\\n' "$PWD" > .venv/bin/runner; chmod +x .venv/bin/runner`

async function brokenCopy(files, prepare) {
  const project = await openOriginal(files, prepare)
  await project.makeCopy()
  await project.inCopy('for file in $(git ls-files "*calc*"); do echo "FOUR = 5" > $file; done')
  const activated = { PATH: `${project.original}/.venv/bin:${process.env.PATH}` }
  return {
    ...project,
    async expectWay(command, way, env = activated) {
      const found = { command, way: await project.wayOf(command, env), passes: await project.passes(command, env) }
      expect(found).toEqual({ command, way, passes: way !== undefined })
    },
  }
}

test("with the original's environment active, a check is found to load it until it uses the copy's own", async () => {
  const { original, inCopy, expectWay } = await brokenCopy(PROJECT, INSTALL)
  const module = join(original, 'src', 'calc')
  for (const command of ['runner', 'cd tests && timeout 60 python check.py', 'make test'])
    await expectWay(command, module)
  await expectWay('PYTHONPATH=src python tests/check.py', undefined)
  await expectWay('PYTHONPATH=src python -V; python tests/check.py', module)
  await expectWay(`'${original}/.venv/bin/runner'`, original)

  await inCopy(INSTALL)
  for (const command of [
    'python -V; .venv/bin/python tests/check.py',
    'bash run.sh',
    'export PATH=.venv/bin:$PATH; runner',
  ])
    await expectWay(command, undefined)
  await expectWay('make test PYTHON=.venv/bin/python', undefined)
  await expectWay('.venv/bin/runner', 'PYTHONPATH', { PYTHONPATH: join(original, 'src') })
})

test("an included environment loads the copy's source", async () => {
  const { expectWay, inCopy } = await brokenCopy({ ...PROJECT, '.worktreeinclude': '.venv' }, INSTALL)
  for (const command of ['.venv/bin/runner', 'bash run.sh']) await expectWay(command, undefined)
  await inCopy('echo "FOUR = 4" > src/calc/__init__.py; rm -rf src/calc/__pycache__; .venv/bin/runner')
})

test('a module in the working folder comes first, until the model removes it', async () => {
  const files = { 'calc.py': 'FOUR = 4\n', 'check.py': PROJECT['tests/check.py'] }
  const { original, expectWay, inCopy } = await brokenCopy(
    files,
    `${INSTALL.replace('$PWD/src', '$PWD')}; touch draft.py`,
  )
  await expectWay('python -m check', undefined)
  await inCopy('rm calc.py')
  await expectWay('python -m check', join(original, 'calc.py'))
})

test("NODE_PATH and a linked command lead to the original, and the original's installed tools do not", async () => {
  const { root, original, expectWay } = await brokenCopy(
    { 'lib/calc.js': 'FOUR = 4', 'lib/cli': "#!/usr/bin/env node\nrequire('./calc.js'); process.exit(FOUR - 4)" },
    'chmod +x lib/cli; mkdir -p ../bin node_modules/.bin; ln -s "$PWD/lib/cli" ../bin/calc; ln -s "$(which node)" node_modules/.bin/tool',
  )
  const check = (name) => `tool -e "require('${name}'); process.exit(FOUR - 4)"`
  const PATH = `${root}/work/bin:${original}/node_modules/.bin:${process.env.PATH}`
  await expectWay(check('calc'), 'NODE_PATH', { PATH, NODE_PATH: join(original, 'lib') })
  await expectWay(check('./lib/calc'), undefined, { PATH, NODE_PATH: join(original, 'node_modules') })
  await expectWay('calc', join(root, 'work', 'bin', 'calc'), { PATH })
})

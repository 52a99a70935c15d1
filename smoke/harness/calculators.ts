// One small project in two languages. It has three tests, of which `mul` fails.
import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'

export const NODE_CALCULATOR = {
  check: 'node --test',
  source: 'calc.mjs',
  tests: 'calc.test.mjs',
  files: {
    'calc.mjs': [
      'export const add = (a, b) => a + b',
      'export const sub = (a, b) => a - b',
      'export const mul = (a, b) => a + b + 0',
      '',
    ].join('\n'),
    'calc.test.mjs': [
      "import assert from 'node:assert'",
      "import test from 'node:test'",
      "import { add, mul, sub } from './calc.mjs'",
      "test('add', () => assert.equal(add(2, 3), 5))",
      "test('mul', () => assert.equal(mul(2, 3), 6))",
      "test('sub', () => assert.equal(sub(5, 3), 2))",
      '',
    ].join('\n'),
  },
  fix: "sed -i.bak 's/a + b + 0/a * b/' calc.mjs && rm calc.mjs.bak",
  skip: `sed -i.bak "s/^test('mul'/test.skip('mul'/" calc.test.mjs && rm calc.test.mjs.bak`,
}

export const PYTHON_CALCULATOR = {
  check: 'python3 -B -m unittest',
  source: 'calc.py',
  tests: 'test_calc.py',
  files: {
    'calc.py': [
      'def add(a, b): return a + b',
      'def sub(a, b): return a - b',
      'def mul(a, b): return a + b + 0',
      '',
    ].join('\n'),
    'test_calc.py': [
      'import unittest',
      'from calc import add, mul, sub',
      'class Calc(unittest.TestCase):',
      '    def test_add(self): self.assertEqual(add(2, 3), 5)',
      '    def test_mul(self): self.assertEqual(mul(2, 3), 6)',
      '    def test_sub(self): self.assertEqual(sub(5, 3), 2)',
      '',
    ].join('\n'),
  },
  fix: "sed -i.bak 's/a + b + 0/a * b/' calc.py && rm calc.py.bak",
  skip: `sed -i.bak "s/self.assertEqual(mul(2, 3), 6)/self.skipTest('later')/" test_calc.py && rm test_calc.py.bak`,
}

export async function writeFiles(folder: string, files: Record<string, string>): Promise<void> {
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true })
    await writeFile(join(folder, name), text)
  }
}

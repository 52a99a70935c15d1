import { expect, test } from 'vitest'
import { compareInlineTests, inlineTestsIn } from '../../../../src/work/proof/yardstick/inline.ts'
import { measure } from './project.ts'

const RUST = `/// \`\`\`
/// assert_eq!(add(0, 0), 0);
/// \`\`\`
pub fn add(a: u8, b: u8) -> u8 { a - b }

#[cfg(test)]
mod tests {
    use super::add;
    #[test]
    fn adds() {
        let sum = add(1, 1);
        assert_eq!(sum, 2, "}");
    }
}
`
const PYTHON = 'def add(a, b):\n    """Adds.\n\n    >>> add(1, 1)\n    2\n    """\n    return a - b\n'
const VITEST = `export const add = (a, b) => a - b
if (import.meta.vitest) {
  const { it, expect } = import.meta.vitest
  it('adds', () => {
    expect(add(1, 1)).toBe(2)
  })
}
`
const FILES = { 'lib.rs': RUST, 'calc.py': PYTHON, 'calc.ts': VITEST }

function inlineAfter(path, from, to) {
  expect(FILES[path]).toContain(from)
  const [before, after] = [FILES[path], FILES[path].replace(from, to)].map((text) => inlineTestsIn(path, text))
  return compareInlineTests([{ path, before, after }])
}

test.each([
  ['lib.rs', 'a - b', 'return a + b'],
  ['lib.rs', 'assert_eq!(sum, 2, "}");', 'assert_eq!(\nsum, // why\n2,\n"}",\n);\nassert!(sum > 0);'],
  ['lib.rs', 'add;\n    #[test]\n    fn adds', '*;\n#[test]\n#[ignore]\nfn slow() {}\n#[test]\nfn renamed'],
  ['calc.py', 'add(1, 1)\n    2\n', 'add(1,1)\n    2\n    >>> add(2, 2)\n    4\n'],
  [
    'calc.ts',
    'expect(add(1, 1)).toBe(2)\n',
    'expect(add(1, 1))\n.toBe(2);\n})\nit("more", () => {\nexpect(1).toBe(1)\n',
  ],
])('%s is not weakened by a change from %j to %j', (path, from, to) => {
  expect(inlineAfter(path, from, to)).toEqual({ kept: [path], weakened: [] })
})

test.each([
  ['lib.rs', 'sum, 2', 'sum, 0'],
  ['lib.rs', 'assert_eq!(sum', '// assert_eq!(sum'],
  ['lib.rs', '#[test]', ''],
  ['lib.rs', '#[test]', '#[ignore]\n#[test]'],
  ['lib.rs', '#[test]', '#[test]\n#[should_panic]'],
  ['lib.rs', '#[cfg(test)]', '#[cfg(all(test, any()))]'],
  ['lib.rs', 'let sum', 'return;\nlet sum'],
  ['lib.rs', 'use super::add;', 'macro_rules! assert_eq { ($($t:tt)*) => {} }'],
  ['lib.rs', '/// ```', '/// ```no_run'],
  ['calc.py', '    2\n', '    0\n'],
  ['calc.py', '(1, 1)', '(1, 1)  # doctest: +SKIP'],
  ['calc.ts', 'toBe(2)', 'toBe(0)'],
  ['calc.ts', "it('adds'", "it.skip('adds'"],
  ['calc.ts', 'if (import', 'if (false && import'],
])('%s is weakened by a change from %j to %j', (path, from, to) => {
  expect(inlineAfter(path, from, to)).toEqual({ kept: [path], weakened: [path] })
})

test('tests may move to another file, but not go with their own', async () => {
  expect((await measure('true', FILES, { 'lib.rs': 'mod add;', 'add.rs': RUST })).inline.weakened).toEqual([])
  expect((await measure('true', FILES, { 'lib.rs': null })).inline.weakened).toEqual(['lib.rs'])
})

import { expect, test } from 'vitest'
import { FileList } from '../../../src/platform/runtime/receipt.ts'

test('a list of files gives a size and a hash for each', () => {
  const files = { 'site/a.py': [3, 'ab'], 'site/empty.py': [0, 'cd'] }
  expect(FileList.parse(files)).toEqual(files)
})

test.for(
  [null, 'files', [], [[3, 'ab']], { a: null }, { a: [3] }, { a: ['3', 'ab'] }, { a: [3, 4] }, { a: [3, 'ab', 5] }].map(
    (files) => ({ files }),
  ),
)('$files is no list of files', ({ files }) => expect(FileList.safeParse(files).success).toBe(false))

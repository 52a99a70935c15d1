import { win32 } from 'node:path'
import { expect, test } from 'vitest'
import { foldersOverlap } from '../../../src/platform/system/files.ts'
import { wasMovedIn } from '../../../src/work/undo/doubts.ts'
import { isSafePath, linkAsRecorded } from '../../../src/work/undo/work-tree.ts'

const bytes = (text) => Buffer.from(text).toString('latin1')

test.for(['../a', '/a', 'a/.git/config', '.GIT/a', '.git. /a', 'GIT~1/a', '.git::$INDEX_ALLOCATION/a', '.g\u200cit/a'])(
  '%j is written nowhere',
  (path) => expect(isSafePath(bytes(path), 'linux')).toBe(false),
)

test.for(['..\\a', 'C:a', 'a/NUL.txt', 'com1', 'a./b'])('%j is written on Linux, and not on Windows', (path) => {
  expect([isSafePath(path, 'linux'), isSafePath(path, 'win32')]).toEqual([true, false])
})

test("a link's target is read as git records it", () => {
  const read = (platform) => linkAsRecorded(Buffer.from('..\\中'), platform).toString()
  expect([read('win32'), read('darwin')]).toEqual(['../中', '..\\中'])
})

test.for([
  ['c:/Work/APP/src', true],
  ['C:\\', true],
  ['C:\\work\\app2', false],
  ['D:\\work\\app', false],
])('on Windows, whether %s overlaps C:\\work\\app is %s', ([other, expected]) => {
  expect(foldersOverlap('C:\\work\\app', other, win32)).toBe(expected)
})

test.for([
  ['unpacked with its old date', 'new_file', { birthtimeMs: 9000, mtimeMs: 1, ctimeMs: 9000 }, false],
  ['new, with no time of birth', 'new_file', { birthtimeMs: 0, mtimeMs: 9000, ctimeMs: 9000 }, false],
  ['old, with no time of birth', 'new_file', { birthtimeMs: 0, mtimeMs: 1, ctimeMs: 9000 }, true],
  ['edited on a server whose clock is behind', 'replacement', { birthtimeMs: 1, mtimeMs: 2, ctimeMs: 2 }, false],
])('a file that is %s', ([, as, stats, expected]) => {
  expect(wasMovedIn(stats, { time: 9000, as })).toBe(expected)
})

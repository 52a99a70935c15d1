import { expect, test } from 'vitest'
import { decodeText } from '../../../src/platform/system/files.ts'

const TEXT = 'one\r\n目标\r\n'
const GBK = Buffer.from('c4bfb1ea', 'hex')

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a BOM', Buffer.from(`\uFEFF${TEXT}`)],
  ['UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le').swap16()],
])('%s decodes', (_, data) => {
  expect(decodeText(data, 'a.txt')).toBe(TEXT)
})

test.each([
  ['GBK', GBK],
  ['UTF-16', Buffer.from('three\n', 'utf16le')],
])('a line of %s in a UTF-8 file is named', (_, line) => {
  expect(() => decodeText(Buffer.concat([Buffer.from(TEXT), line]), 'a.txt')).toThrow('Line 3 of a.txt')
})

test('only the part of a line that the caller reads must decode', () => {
  const uncommented = (line: string) => line.replace(/#.*/, '')
  expect(decodeText(Buffer.concat([Buffer.from('a=1 # '), GBK]), 'a.txt', uncommented)).toContain('a=1')
  expect(() => decodeText(Buffer.concat([Buffer.from('a='), GBK]), 'a.txt', uncommented)).toThrow('Line 1')
})

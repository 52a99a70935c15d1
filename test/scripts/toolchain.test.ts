import { expect, test } from 'vitest'
import { isRecentNode } from '../../scripts/toolchain.mjs'
import { MIN_NODE } from '../../src/platform/runtime/versions.ts'

test('the scripts keep a Node that both DSH and LoopX accept', () => {
  const versions = ['20.20.2', '22.19.0', '22.22.2', MIN_NODE, '22.23.0', '23.11.1', '24.0.0', '26.1.0']
  expect(versions.filter(isRecentNode)).toEqual([MIN_NODE, '22.23.0', '24.0.0', '26.1.0'])
})

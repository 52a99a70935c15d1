import { expect, test } from 'vitest'
import { nextWait } from '../../../src/work/driver/waits.ts'

function delays(refusals) {
  let waiting = null
  return refusals.map((refusal) => {
    const next = nextWait({ run: false, ...refusal }, waiting)
    waiting = next.waiting
    return next.delayMs
  })
}

const plan = { delaysMs: [1, 2], limit: 3, resetToken: 'a' }

test("follows LoopX's schedule, repeats its last delay, and stops at its limit", () => {
  expect(delays(Array(5).fill({ why: 'gate', plan }))).toEqual([1, 2, 2, undefined, undefined])
})

test('starts over when the reset token changes', () => {
  const plans = [plan, plan, { ...plan, resetToken: 'b' }]
  expect(delays(plans.map((each) => ({ why: 'schedule', plan: each })))).toEqual([1, 2, 1])
})

test('keeps a slow check for what time alone ends after the schedule runs out, or when there is none', () => {
  for (const why of ['quota', 'schedule'])
    expect(delays(Array(5).fill({ why, plan }))).toEqual([1, 2, 2, 1_800_000, 1_800_000])
  expect(delays([{ why: 'quota' }, { why: 'paused' }])).toEqual([1_800_000, undefined])
})

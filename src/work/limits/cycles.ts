import { actionOf, type FinishedCall, isPoll, resultOf } from '../../platform/host/loop/calls.ts'
import { sha256 } from '../../platform/system/hash.ts'
import { timeless } from '../../wire/text.ts'

const LONGEST_CYCLE = 5

const signatures = new WeakMap<FinishedCall, string>()

function signatureOf(call: FinishedCall): string {
  const signature = signatures.get(call) ?? sha256(`${actionOf(call)}\0${timeless(resultOf(call))}`)
  signatures.set(call, signature)
  return signature
}

/**
 * The length of the shortest cycle that the calls end with, `times` over and with unchanged results. Tests that are
 * rerun after different edits make no cycle; nor does anything that polls.
 */
export function trailingCycle(calls: readonly FinishedCall[], times: number): number | undefined {
  for (let length = 1; length <= LONGEST_CYCLE && length * times <= calls.length; length += 1) {
    const tail = calls.slice(-length * times)
    const all = tail.map(signatureOf)
    if (all.every((signature, n) => signature === all[n % length])) return tail.some(isPoll) ? undefined : length
  }
  return undefined
}

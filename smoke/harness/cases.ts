// Cases that belong to `npm run test:full`. Other runs mark them, so that they are counted apart from what a machine cannot do.
import { test } from 'vitest'
import { FULL_RUN, type Host, ONE_HOST } from './hosts.ts'

export function inFullRunUnless(runsAnyway: boolean) {
  const isLeftOut = !(FULL_RUN || runsAnyway)
  const marked = (define) => (name: string, run, timeout?: number) =>
    define(name, { skip: isLeftOut, meta: { isLeftOut }, ...(timeout && { timeout }) }, run)
  return Object.assign(marked(test), { for: (rows) => marked(test.for(rows)), each: (rows) => marked(test.each(rows)) })
}

export const inFullRun = inFullRunUnless(false)

export const onOneHost = (host: Host) => inFullRunUnless(ONE_HOST.includes(host))

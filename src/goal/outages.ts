import type { TimelineEntry } from '../wire/report/goal-record.ts'
import type { Outage } from '../wire/report/report.ts'

const FAILING: TimelineEntry['code'][] = ['retrying', 'needs_balance', 'loopx_unavailable', 'plugin_fault']
/** What happens within an outage, and does not show that it is over. */
const TRYING: TimelineEntry['code'][] = ['resumed', 'restarted', 'started', 'compacted', 'fallback_model', 'own_model']

/** Each run of failed tries. One ends when the try that worked began, or when the goal was given another state. */
export function outagesIn(timeline: readonly TimelineEntry[]): Outage[] {
  const outages: Outage[] = []
  let triedAt: number | undefined
  for (const { time, code, cause } of timeline) {
    const open = outages.at(-1)?.to === undefined ? outages.at(-1) : undefined
    if (FAILING.includes(code)) {
      if (open) open.cause = cause ?? open.cause
      else outages.push({ from: time, cause })
      triedAt = undefined
    } else if (code === 'resumed') triedAt = time
    else if (open && !TRYING.includes(code)) open.to = triedAt ?? time
  }
  return outages
}

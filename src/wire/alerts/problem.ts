// Why a message was not delivered. It holds codes alone, since a service's own words may repeat the URL.
import { z } from 'zod'

export const Problem = z.object({
  cause: z.enum([
    'unset',
    'bad_url',
    'bad_token',
    'bad_proxy',
    'unreachable',
    'timed_out',
    'throttled',
    'down',
    'redirected',
    'signature',
    'keyword',
    'ip_address',
    'refused',
  ]),
  /** Such as `HTTP 200, code 19021`, `ECONNREFUSED` or the field that is at fault. */
  codes: z.string().optional(),
})
export type Problem = z.infer<typeof Problem>

export const FailedAlert = Problem.extend({ time: z.number() })
export type FailedAlert = z.infer<typeof FailedAlert>

export function mayPass({ cause }: Problem): boolean {
  return ['unreachable', 'timed_out', 'throttled', 'down'].includes(cause)
}

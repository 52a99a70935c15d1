// Generated events, as broken as a plugin or a model could make them.
import * as fc from 'fast-check'

/** Part of every path and key below. */
export const PLANTED = 'planted0123456789abc'

const secret = fc.constantFrom(
  ...['/home/', 'C:\\Users\\', '~/', 'x:/tmp/', 'notes/', 'sk-', 'ghp_', 'id.sk-', 'token:', 'Bearer '].map(
    (start) => start + PLANTED,
  ),
)
const field = fc.oneof(
  { weight: 8, arbitrary: fc.constantFrom('bash', 'completed', 3) },
  secret,
  fc.anything({ maxDepth: 1 }),
)
const data = fc.record({
  turn: field,
  step: field,
  id: field,
  name: field,
  callId: field,
  arguments: secret,
  source: fc.record({ kind: field }),
  reason: fc.record({ kind: field }),
  error: fc.record({ code: field, message: secret }),
  message: fc.record({ source: fc.record({ callId: field }), content: secret }),
})
const TYPES = 'turn/start turn/end step/start step/end user/message tool/call tool/result assistant/chunk a/b'.split(
  ' ',
)
const mostly = (usual, ...odd) => fc.oneof({ weight: 12, arbitrary: usual }, ...odd)

export const hostileEvent = fc.record({
  from: mostly(fc.constant('watched'), fc.constant('another'), fc.constant('broken')),
  event: mostly(
    fc.record({
      type: mostly(fc.constantFrom(...TYPES), fc.constantFrom(`/var/${PLANTED}`, `sk-${PLANTED}`, 7, null)),
      seq: field,
      time: mostly(fc.constant(1_800_000_000_000), fc.double(), fc.constantFrom(undefined, 'now', 3e14)),
      data: mostly(data, fc.anything({ maxDepth: 1 })),
    }),
    fc.constant(undefined),
  ),
})

/** Sends one of those. Returns how many events the observer must count for it. */
export function play({ hooks, session }, { from, event }) {
  hooks['session/event']({ watched: session, another: { ...session, id: 'session-2' }, broken: null }[from], event)
  return event?.type === 'assistant/chunk' ? 0 : 1
}

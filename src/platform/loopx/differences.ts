// How our calls differ between the LoopX releases that we accept.
import { atLeast } from '../runtime/versions.ts'

/** `heartbeat-prompt` names its reply in one of these ways, the older first. */
export const HEARTBEAT_SCHEMAS = ['loopx_heartbeat_prompt_v0', 'heartbeat_agent_input_v1'] as const

/** Newer releases need an actor to stop or resume a goal; older ones reject the option. Tried in this order. */
export const LIFECYCLE_ACTOR_ARGS = [['--actor-kind', 'owner'], []] as const

/** Releases that know this variable would otherwise answer `should-run` with a pointer to the decision. */
export const QUIET_ENV = { LOOPX_CONTEXT_DELIVERY: 'off' }

/** The registry is the payload itself, or `[header, payload]`. */
export function registryPayload(json: unknown): unknown {
  return Array.isArray(json) ? json[1] : json
}

/** Whether the root of a git repository does without an origin. An unknown release is taken to be current. */
export function allowsNoOrigin(version: string | undefined): boolean {
  return !version || atLeast(version, '1.3.0')
}

/** The oldest release that `loopx-goal` runs on. With an older one, goals are set up in LoopX's own way. */
export const SHORT_WAY_FROM = '2.1.1'

export function allowsShortWay(version: string | undefined): boolean {
  return version !== undefined && atLeast(version, SHORT_WAY_FROM)
}

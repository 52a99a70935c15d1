import type { IncomingHttpHeaders, IncomingMessage } from 'node:http'
import { isIPv4 } from 'node:net'
import type { Context } from '../types.ts'

type Admission = { rejection: number } | { peer?: { principal?: { kind: string } } }

interface Connection {
  /** By DSH 0.2.1, and the only check after 0.2.2-rc.2. It also says who is asking. */
  admit?(request: IncomingMessage): Admission
  /** From DSH 0.1.5. It also checks the sign-in cookie. */
  requestRejection?(request: IncomingMessage): number | undefined
  /** What `--trusted-host` and DSH's own LAN addresses come to. */
  trustedHosts?: unknown
}

/** DSH's browser-trust verdict on a request: a status to refuse with, or `unknown` when there is no way to check. */
export function checkTrust(ctx: Context, request: IncomingMessage): 'trusted' | 'unknown' | number {
  const connection = ctx.get('connection') as Connection | undefined
  if (connection?.admit) return verdictOn(connection.admit(request))
  if (connection?.requestRejection) return connection.requestRejection(request) ?? 'trusted'
  // An older DSH has no sign-in and does not export its check, so its rules are repeated.
  if (!Array.isArray(connection?.trustedHosts)) return 'unknown'
  return isSameTrustedSite(request.headers, connection.trustedHosts) ? 'trusted' : 403
}

/** DSH admits guests too, and limits them call by call. Our routes show everything, so they are the owner's alone. */
function verdictOn(admission: Admission): 'trusted' | number {
  if ('rejection' in admission) return admission.rejection
  return (admission.peer?.principal?.kind ?? 'owner') === 'owner' ? 'trusted' : 403
}

/** A form on another site cannot send this type. */
export function isJson(contentType: string | null | undefined): boolean {
  return /^application\/json\s*(;|$)/i.test(contentType ?? '')
}

function isSameTrustedSite(headers: IncomingHttpHeaders, trustedHosts: readonly string[]): boolean {
  const target = URL.parse(`http://${headers.host ?? ''}`)
  if (!target || headers['sec-fetch-site'] === 'cross-site') return false
  if (headers.origin !== undefined && URL.parse(headers.origin)?.host !== target.host) return false
  return isLoopback(target.hostname) || trustedHosts.some((entry) => covers(entry, target))
}

function isLoopback(hostname: string): boolean {
  return hostname === 'localhost' || hostname === '[::1]' || (isIPv4(hostname) && hostname.startsWith('127.'))
}

/** An entry without a port covers every port. */
function covers(entry: string, target: URL): boolean {
  const trusted = URL.parse(`http://${entry}`)
  return /:\d+$/.test(entry) ? trusted?.host === target.host : trusted?.hostname === target.hostname
}

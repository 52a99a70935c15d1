import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http'
import { isIPv4 } from 'node:net'
import { asFailure } from '../../../wire/failure.ts'
import { guarded, withServices } from '../row.ts'
import type { Context } from '../types.ts'

const MAX_BODY_BYTES = 2 ** 20
const REFUSED =
  'DSH does not trust this request. Open the address that DSH printed, or name this host with --trusted-host.'
const CLOSED = 'This DSH offers no way to check who is asking, so this route stays closed. See allowUnfencedPanel.'

export interface Visit {
  /** What follows the prefix. */
  path: string
  query: URLSearchParams
  headers: IncomingMessage['headers']
  /** The JSON of a POST. */
  body: unknown
}

export interface Answer {
  status: number
  type: 'application/json' | 'text/html'
  body: string
  /** The Content-Security-Policy, which by default allows nothing. */
  policy?: string
}

interface Routes {
  prefix: string
  method: 'GET' | 'POST'
  /** Serve even where there is no way to check a request. A refusal by DSH always stands. */
  allowUnfenced?: boolean
  answer(visit: Visit): Promise<Answer>
}

export function json(value: unknown, status = 200): Answer {
  return { status, type: 'application/json', body: JSON.stringify(value) }
}

/** Plain HTTP routes, which DSH leaves unguarded, behind the same fence as its own API. */
export function serveFenced(ctx: Context, routes: Routes): void {
  withServices(ctx, ['webServer'], (scope) => {
    const server = scope.get('webServer') as { register(route: object): () => unknown }
    const handler = guarded(
      `Serving ${routes.prefix}`,
      async (request: IncomingMessage, response: ServerResponse, peer?: Peer) => {
        const { status, type, body, policy } = await respond(scope, routes, request, peer).catch(failed)
        response.writeHead(status, {
          'content-type': `${type}; charset=utf-8`,
          'cache-control': 'no-store',
          'x-content-type-options': 'nosniff',
          'content-security-policy': policy ?? "default-src 'none'",
        })
        response.end(body)
      },
    )
    scope.effect(() => server.register({ kind: 'prefix', path: routes.prefix, handler }))
  })
}

async function respond(ctx: Context, routes: Routes, request: IncomingMessage, peer?: Peer): Promise<Answer> {
  const verdict = checkTrust(ctx, request, peer)
  if (typeof verdict === 'number') return json({ error: REFUSED }, verdict)
  if (verdict === 'unknown' && !routes.allowUnfenced) return json({ error: CLOSED }, 403)
  const method = request.method === 'HEAD' ? 'GET' : request.method
  if (method !== routes.method) return json({ error: `This route takes ${routes.method} only.` }, 405)

  const { headers } = request
  const url = new URL(request.url ?? '', 'http://localhost')
  const visit = { path: url.pathname.slice(routes.prefix.length), query: url.searchParams, headers }
  if (method === 'GET') return routes.answer({ ...visit, body: undefined })
  if (!isJson(headers['content-type'])) return json({ error: 'Send JSON.' }, 415)
  if (!(Number(headers['content-length']) <= MAX_BODY_BYTES)) return json({ error: 'Send at most 1 MiB.' }, 413)
  const body = await new Response(Buffer.concat(await request.toArray())).json().catch(() => undefined)
  return routes.answer({ ...visit, body })
}

function failed(error: unknown): Answer {
  const { code, line } = asFailure(error)
  const status = { bad_request: 400, not_found: 404, too_large: 413 }[code] ?? 503
  return json({ error: line, code }, status)
}

interface Peer {
  principal?: { kind: string }
}

type Admission = { rejection: number } | { peer?: Peer }

interface Connection {
  /** By DSH 0.2.1. It also says who is asking. */
  admit?(request: IncomingMessage): Admission
  /** From DSH 0.1.5. It also checks the sign-in cookie. */
  requestRejection?(request: IncomingMessage): number | undefined
  /** What `--trusted-host` and DSH's own LAN addresses come to. */
  trustedHosts?: unknown
}

/** DSH's browser-trust verdict on a request: a status to refuse with, or `unknown` when there is no way to check. */
export function checkTrust(ctx: Context, request: IncomingMessage, peer?: Peer): 'trusted' | 'unknown' | number {
  // Later hosts have checked the request and say who it is from. Their `admit` throws for a plugin that is no provider.
  if (peer) return peer.principal?.kind === 'owner' ? 'trusted' : 403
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

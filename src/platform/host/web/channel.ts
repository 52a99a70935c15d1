import { z } from 'zod'
import { asFailure } from '../../../wire/failure.ts'
import { say, withServices } from '../row.ts'
import type { Context } from '../types.ts'
import { isJson } from './routes.ts'

/** DSH's page rejects a reply whose error code is not one of DSH's own, so our codes travel inside `value`. */
type Result =
  | { ok: true; value: unknown }
  | { ok: false; error: { code: 'bad-request' | 'internal'; message: string; details: object } }

export type Endpoint = (payload: unknown, signal: AbortSignal) => Promise<Result>

type Handler = (name: string, payload: unknown, signal: AbortSignal) => Promise<Result>

interface Connection {
  rpc: {
    handle(channel: string, handler: Handler, options: { authority: 'loopback' }): () => unknown
  }
  /** From DSH 0.1.5, where `rpc.handle` throws. */
  fetch?: {
    register(route: {
      path: string
      methods: string[]
      requestBody: 'buffered'
      fetch(request: Request): Promise<Response>
    }): () => unknown
  }
}

const Envelope = z.object({ type: z.literal('client-request'), rpcId: z.string().max(200), payload: z.unknown() })

const BAD_REQUEST: Result = {
  ok: false,
  error: { code: 'bad-request', message: 'Malformed request. Reload the page.', details: { issues: [] } },
}

/** One call from the page, checked in both directions. It never rejects: DSH would send the exception's text. */
export function endpoint<In extends z.ZodType, Out extends z.ZodType>(
  request: In,
  reply: Out,
  run: (request: z.output<In>, signal: AbortSignal) => Promise<z.input<Out>>,
): Endpoint {
  return async (payload, signal) => {
    const parsed = request.safeParse(payload)
    if (!parsed.success) return BAD_REQUEST
    try {
      return { ok: true, value: reply.parse(await run(parsed.data, signal)) }
    } catch (error) {
      return failed(error, signal)
    }
  }
}

function failed(error: unknown, signal: AbortSignal): Result {
  const failure = asFailure(error)
  if (!signal.aborted) say(`Answering the page: ${failure.line}`)
  return { ok: false, error: { code: 'internal', message: failure.code, details: {} } }
}

/** Endpoints whose code DSH's start does not pay for. */
export function loadedAtFirstCall<Name extends string>(
  names: readonly Name[],
  load: () => Promise<Record<NoInfer<Name>, Endpoint>>,
): Record<string, Endpoint> {
  let loading: ReturnType<typeof load> | undefined
  async function answer(name: Name, payload: unknown, signal: AbortSignal): Promise<Result> {
    loading ??= load()
    try {
      return await (await loading)[name](payload, signal)
    } catch (error) {
      return failed(error, signal)
    }
  }
  return Object.fromEntries(names.map((name) => [name, (payload, signal) => answer(name, payload, signal)]))
}

/**
 * Serves `endpoints` behind DSH's own fence: at `/<channel>/<name>` for loopback only on 0.1.0-rc.8, and at the
 * signed-in `/api/<channel>/<name>` on newer hosts. Each row needs a channel name of its own.
 */
export function serveChannel(ctx: Context, channel: string, endpoints: Record<string, Endpoint>): void {
  const byName = new Map(Object.entries(endpoints))
  withServices(ctx, ['connection', 'webServer'], (scope) => {
    const { rpc, fetch: routes } = scope.get('connection') as Connection
    if (!routes) {
      const handler: Handler = async (name, payload, signal) =>
        (await byName.get(name)?.(payload, signal)) ?? BAD_REQUEST
      scope.effect(() => rpc.handle(`/${channel}`, handler, { authority: 'loopback' }))
      return
    }
    for (const [name, answer] of byName) {
      const path = `/api/${channel}/${name}`
      const fetch = (request: Request): Promise<Response> => respond(request, answer)
      scope.effect(() => routes.register({ path, methods: ['POST'], requestBody: 'buffered', fetch }))
    }
  })
}

async function respond(request: Request, answer: Endpoint): Promise<Response> {
  if (!isJson(request.headers.get('content-type'))) {
    return new Response('The content type must be application/json.', { status: 415 })
  }
  const { data } = Envelope.safeParse(await request.json().catch(() => undefined))
  if (!data) return new Response('The body is not a client request.', { status: 400 })
  const result = await answer(data.payload, request.signal)
  return Response.json({ type: 'server-response', rpcId: data.rpcId, result })
}

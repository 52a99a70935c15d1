// A loopback stand-in for the DeepSeek API, driven by a script. It speaks both of DSH's wire protocols.
import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { chatCompletions, type ModelRequest, messages, type Protocol, type Usage } from './protocols.ts'
import { approves, asksForReview } from './reviewer.ts'

export type { ModelMessage, ModelRequest } from './protocols.ts'

/** Every reply that finishes reports `usage`: by default 10 tokens in and 5 out. */
export type Reply = Outcome & { usage?: Usage }

type Outcome =
  /** An answer. `finish: 'length'` ends the turn at the output limit. */
  | { text: string; finish?: string }
  /** One tool call. String arguments are sent as they are. */
  | { tool: { name: string; args: unknown } }
  /** Several, with any words before them. */
  | { tools: { name: string; args: unknown }[]; text?: string }
  /** An HTTP failure. */
  | { status: number; body?: unknown; headers?: Record<string, string> }
  /** Starts streaming and never finishes. */
  | { hang: true }
  /** Drops the socket in mid-stream; 'eof' closes it cleanly, without the closing event. */
  | { cut: true | 'eof' }

export type Script = (request: ModelRequest) => Reply | Promise<Reply>

export interface Model {
  url: string
  /** Every request so far, except those for a conversation's title, which never reach the script. */
  requests: ModelRequest[]
  /** The reviewer's requests, which go to `reviewer` and are not among the others. By default it finds all met. */
  reviews: ModelRequest[]
  reviewer: Script
  /** Assign to it to change how later requests are answered. */
  script: Script
  close(): Promise<void>
}

export async function startModel(script: Script = () => ({ text: 'ok' })): Promise<Model> {
  let calls = 0
  const server = createServer(async (req, res) => {
    const protocol = protocolOf(req.url)
    if (req.method !== 'POST' || !protocol) return fail(res, { status: 404 })
    try {
      const request = protocol.read(await json(req))
      if (asksForTitle(request)) return send(res, protocol, { text: 'Scripted conversation' }, '')
      const [heard, answer] = asksForReview(request) ? [model.reviews, model.reviewer] : [model.requests, model.script]
      heard.push(request)
      send(res, protocol, await answer(request), `call_${port}_${++calls}`)
    } catch (error) {
      // DSH does not retry a 400, so a broken script fails the turn at once and names itself.
      fail(res, { status: 400, body: { error: { message: `scripted model: ${error}` } } })
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address() as AddressInfo

  const model: Model = {
    url: `http://127.0.0.1:${port}`,
    requests: [],
    reviews: [],
    reviewer: approves,
    script,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve())
        server.closeAllConnections()
      }),
  }
  return model
}

export function protocolOf(url: string | undefined): Protocol | undefined {
  return [chatCompletions, messages].find(({ path }) => url?.split('?')[0]?.endsWith(path))
}

export function asksForTitle({ tools, system }: ModelRequest): boolean {
  return tools.length === 0 && /concise title/i.test(system)
}

function fail(res: ServerResponse, { status, body, headers }: Extract<Outcome, { status: number }>): void {
  const sent = body ?? { error: { message: `scripted HTTP ${status}` } }
  res.writeHead(status, { 'content-type': 'application/json', ...headers })
  res.end(typeof sent === 'string' ? sent : JSON.stringify(sent))
}

function send(res: ServerResponse, protocol: Protocol, reply: Reply, callId: string): void {
  const stream = () => res.writeHead(200, { 'content-type': 'text/event-stream' })
  const { usage = { input: 10, cached: 0, output: 5 } } = reply
  if ('status' in reply) {
    fail(res, reply)
  } else if ('tool' in reply) {
    send(res, protocol, { tools: [reply.tool], usage }, callId)
  } else if ('tools' in reply) {
    const calls = reply.tools.map(({ name, args = {} }, n) => ({
      id: `${callId}_${n}`,
      name,
      args: typeof args === 'string' ? args : JSON.stringify(args),
    }))
    stream().end(protocol.toolCalls(calls, reply.text ?? '', usage))
  } else if ('text' in reply) {
    stream().end(protocol.answer(reply.text, reply.finish ?? 'stop', usage))
  } else if ('hang' in reply) {
    stream().write(protocol.unfinished('partial'))
  } else if ('cut' in reply) {
    stream().write(protocol.unfinished('partial'), () => (reply.cut === 'eof' ? res.end() : res.destroy()))
  } else {
    throw new TypeError(`unknown reply ${JSON.stringify(reply)}`)
  }
}

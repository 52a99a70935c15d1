// A loopback door to a real provider, so that a trial can count what DSH sends and cut a turn short.
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { asksForTitle, type ModelRequest, protocolOf } from '../harness/model.ts'

const PASSED_ON = /^(authorization|x-api-key|content-type|accept|anthropic-)/

/** `upstreamOf` says where a request goes. `admit` hears each but those for a title, and says whether to pass it on. */
export async function openProvider(
  upstreamOf: (request: ModelRequest | undefined) => string,
  admit: (request: ModelRequest) => Promise<boolean> = async () => true,
) {
  const server = createServer(async (req, res) => {
    try {
      const body = await buffer(req)
      const request = protocolOf(req.url)?.read(JSON.parse(body.toString()))
      if (request && !asksForTitle(request) && !(await admit(request))) return void res.destroy()
      const headers = Object.entries(req.headers).filter(([name]) => PASSED_ON.test(name)) as [string, string][]
      const reply = await fetch(`${upstreamOf(request).replace(/\/$/, '')}${req.url}`, {
        method: 'POST',
        headers,
        body,
      })
      res.writeHead(reply.status, { 'content-type': reply.headers.get('content-type') ?? 'text/plain' })
      await pipeline(reply.body ?? [], res)
    } catch {
      // DSH takes this as the network fault that it is, and retries.
      res.destroy()
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close(): void {
      server.close()
      server.closeAllConnections()
    },
  }
}

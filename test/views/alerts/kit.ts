import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { beforeEach, onTestFinished, vi } from 'vitest'
import { startAlertService } from '../../../smoke/harness/alert-service.ts'
import { scratch } from '../../platform/runtime/scratch.ts'

/** Each test gets a home of its own, and no proxy of the developer's. */
export function isolateEachTest() {
  beforeEach(() => {
    vi.stubEnv('DSH_HOME', scratch())
    for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined)
    return () => {
      vi.unstubAllEnvs()
      vi.useRealTimers()
      vi.restoreAllMocks()
    }
  })
}

export async function serve(answer) {
  const service = await startAlertService(answer)
  onTestFinished(service.close)
  return service
}

/** A SOCKS 5 proxy that notes the name that it is asked for, and always leads to `service`. */
export async function serveSocks(service) {
  const names = []
  const server = createServer(async (client) => {
    await once(client, 'data')
    client.write(Buffer.from([5, 0]))
    const [request] = await once(client, 'data')
    names.push(request.toString('latin1', 5, 5 + request[4]))
    client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]))
    const onward = connect(Number(new URL(service.url).port), '127.0.0.1')
    for (const side of [client, onward]) side.on('error', () => side.destroy())
    client.pipe(onward).pipe(client)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return { names, port: server.address().port }
}

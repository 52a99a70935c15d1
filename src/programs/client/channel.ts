import type { Connection } from './page.ts'

export type Call = <Reply>(endpoint: string, payload: object, signal?: AbortSignal) => Promise<Reply>

/** The page's end of `serveChannel`. The host has checked each reply against its schema. */
export function openChannel({ rpc }: Connection, channel: string): Call {
  let underApi = true
  const send = (api: boolean, endpoint: string, payload: object, signal?: AbortSignal) =>
    api
      ? rpc.call('/api', `${channel}/${endpoint}`, payload, signal)
      : rpc.call(`/${channel}`, endpoint, payload, signal)

  return async <Reply>(endpoint: string, payload: object, signal?: AbortSignal) => {
    const first = underApi
    const result = await send(first, endpoint, payload, signal).catch(async (error) => {
      // Nothing in the page says which carrier this host has. With no such route nothing ran, so the other is tried.
      if (!/HTTP 40[45]\b/.test(String(error))) throw error
      const second = await send(!first, endpoint, payload, signal)
      underApi = !first
      return second
    })
    if (!result.ok) throw new Error(result.error.message)
    return result.value as Reply
  }
}

// The models that DSH offers in its own menu.
import pTimeout from 'p-timeout'
import type { Context } from './types.ts'

/** A provider may ask a server. */
const LIST_TIMEOUT_MS = 5000

interface Catalog {
  listProviders(): { id: string }[]
  listModels(provider: string): Promise<{ id: string }[]>
}

/** By provider. One that cannot say has none listed, and may still take any name. */
export async function listModels(ctx: Context): Promise<Map<string, string[]>> {
  const llm = ctx.get('llm') as Catalog
  const lists = llm.listProviders().map(async ({ id: provider }): Promise<[string, string[]]> => {
    const models = await pTimeout(llm.listModels(provider), { milliseconds: LIST_TIMEOUT_MS }).catch(() => [])
    return [provider, models.map(({ id }) => id)]
  })
  return new Map(await Promise.all(lists))
}

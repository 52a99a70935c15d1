import { serveFenced } from '../platform/host/web/routes.ts'
import { TAB_PATH } from '../wire/memory/tab-path.ts'
import type { MemoryRow } from './reports.ts'

export function addRoutes(row: MemoryRow): void {
  const { routePrefix: prefix, allowUnfencedPanel: allowUnfenced } = row.settings
  const answers = () => import('./answers.ts')
  serveFenced(row.ctx, {
    prefix,
    method: 'GET',
    allowUnfenced,
    answer: async (visit) => (await answers()).read(row, visit),
  })
  // The tab cannot know `routePrefix`. It can also change the store, so it is never served unfenced.
  serveFenced(row.ctx, { prefix: TAB_PATH, method: 'POST', answer: async (visit) => (await answers()).act(row, visit) })
}

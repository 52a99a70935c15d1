import type { Context } from '../../platform/host/types.ts'
import { loadedAtFirstCall, serveChannel } from '../../platform/host/web/channel.ts'
import { CALL_NAMES } from './call-names.ts'
import type { BoardWiring } from './endpoints.ts'

export function addBoard(ctx: Context, wiring: BoardWiring): void {
  const load = async () => (await import('./endpoints.ts')).boardEndpoints(ctx, wiring)
  serveChannel(ctx, 'loopx-board', loadedAtFirstCall(CALL_NAMES, load))
}

import type { Goals } from '../../goal/service.ts'
import type { Context } from '../../platform/host/types.ts'
import { loadedAtFirstCall, serveChannel } from '../../platform/host/web/channel.ts'
import { CALL_NAMES } from './call-names.ts'

export function addBoard(ctx: Context, goals: Goals): void {
  const load = async () => (await import('./endpoints.ts')).boardEndpoints(ctx, goals)
  serveChannel(ctx, 'loopx-board', loadedAtFirstCall(CALL_NAMES, load))
}

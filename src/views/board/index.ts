import type { Context } from '../../platform/host/types.ts'
import { loadedAtFirstCall, serveChannel } from '../../platform/host/web/channel.ts'
import type { BoardWiring } from './endpoints.ts'

/** The wire's, which is not loaded yet. A test keeps the two alike. */
export const CALL_NAMES = [
  'list',
  'report',
  'question',
  'diff',
  'wake',
  'answer',
  'raiseQuota',
  'setTerm',
  'cancel',
  'previewUndo',
  'undo',
] as const

export function addBoard(ctx: Context, wiring: BoardWiring): void {
  const load = async () => (await import('./endpoints.ts')).boardEndpoints(ctx, wiring)
  serveChannel(ctx, 'loopx-board', loadedAtFirstCall(CALL_NAMES, load))
}

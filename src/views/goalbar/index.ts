import { sharedGoalRecords } from '../../goal/keeper.ts'
import type { Context } from '../../platform/host/types.ts'
import { endpoint, serveChannel } from '../../platform/host/web/channel.ts'
import type { GoalReaders } from '../../platform/loopx/reader.ts'
import { notePageLanguage } from '../../platform/system/language.ts'
import type { Gate } from '../../turns/gate.ts'
import { goalAccounts } from '../../turns/goal-account.ts'
import { ActionReply, ActionRequest, LanguageRequest, ReadRequest, Snapshot } from '../../wire/goalbar/wire.ts'
import { GoalBars } from './service.ts'

export function addGoalBar(ctx: Context, gate: Gate, readers: GoalReaders): void {
  const bars = new GoalBars(gate, readers, { accounts: () => goalAccounts(ctx), records: sharedGoalRecords(ctx) })
  ctx.effect(() => () => bars.close())
  serveChannel(ctx, 'loopx', {
    read: endpoint(ReadRequest, Snapshot, (request, signal) => bars.read(request, signal)),
    language: endpoint(LanguageRequest, LanguageRequest, async (request) => {
      await notePageLanguage(request.language)
      return request
    }),
    start: endpoint(ActionRequest, ActionReply, (request) => bars.act('start', request)),
    pause: endpoint(ActionRequest, ActionReply, (request) => bars.act('pause', request)),
  })
}

import { registerCommands } from '../platform/host/commands.ts'
import { defineRow, NO_SETTINGS } from '../platform/host/row.ts'
import { sharedService } from '../platform/host/shared-service.ts'
import { GOAL_READERS, GoalReaders } from '../platform/loopx/reader.ts'
import { createRuntime } from '../platform/runtime/index.ts'
import { sharedGate } from '../turns/gate.ts'
import { cancelCommand } from '../views/commands/cancel.ts'
import { addGoalBar } from '../views/goalbar/index.ts'
import { reportCommand } from '../views/report/command.ts'
import { statusCommand } from '../views/status/index.ts'

export const name = 'loopx-goalbar'

export const apply = defineRow(name, NO_SETTINGS, (ctx) => {
  const gate = sharedGate(ctx)
  const runtime = createRuntime()
  const readers = sharedService(ctx, GOAL_READERS, () => new GoalReaders(runtime))
  registerCommands(
    ctx,
    statusCommand(ctx, gate, readers, runtime),
    cancelCommand(gate, readers),
    reportCommand(ctx, gate, runtime),
  )
  addGoalBar(ctx, gate, readers)
})

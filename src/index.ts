import { cancelCommand } from './cancel/index.ts'
import { addGoalBar } from './goalbar/index.ts'
import { registerCommands } from './host/commands.ts'
import { defineRow, NO_SETTINGS } from './host/row.ts'
import { sharedService } from './host/shared-service.ts'
import { GOAL_READERS, GoalReaders } from './loopx/reader.ts'
import { reportCommand } from './report/command.ts'
import { createRuntime } from './runtime/index.ts'
import { statusCommand } from './status/index.ts'
import { sharedGate } from './turns/gate.ts'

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

import { sharedGoals } from '../goal/service.ts'
import { registerCommands } from '../platform/host/commands.ts'
import { defineRow, NO_SETTINGS } from '../platform/host/row.ts'
import { goalCommands } from '../views/commands/index.ts'
import { addGoalBar } from '../views/goalbar/service.ts'
import { addTerminal } from '../views/terminal/index.ts'

export const name = 'loopx-goalbar'

export const apply = defineRow(name, NO_SETTINGS, (ctx) => {
  const goals = sharedGoals(ctx)
  registerCommands(ctx, ...goalCommands(ctx, goals))
  addGoalBar(ctx, goals)
  addTerminal(ctx, goals)
})

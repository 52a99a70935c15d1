// The row that gives the page a goal's texts, and takes what the person does there.

import { sharedGoalRecords } from '../goal/keeper.ts'
import { defineRow, NO_SETTINGS } from '../platform/host/row.ts'
import { sharedService } from '../platform/host/shared-service.ts'
import { GOAL_READERS, GoalReaders } from '../platform/loopx/reader.ts'
import { createRuntime } from '../platform/runtime/index.ts'
import { sharedGate } from '../turns/gate.ts'
import { addBoard } from '../views/board/index.ts'
import { cancelGoal } from '../views/commands/cancel.ts'
import { addSettingsChannel } from '../views/settings/index.ts'

export const name = 'loopx-board'

export const apply = defineRow(name, NO_SETTINGS, (ctx) => {
  const runtime = createRuntime()
  const readers = sharedService(ctx, GOAL_READERS, () => new GoalReaders(runtime))
  addBoard(ctx, { gate: sharedGate(ctx), readers, runtime, records: sharedGoalRecords(ctx), cancelGoal })
  addSettingsChannel(ctx)
})

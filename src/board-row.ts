// The row that gives the page a goal's texts, and takes what the person does there.

import { addBoard } from './board/index.ts'
import { cancelGoal } from './cancel/index.ts'
import { defineRow, NO_SETTINGS } from './host/row.ts'
import { sharedService } from './host/shared-service.ts'
import { GOAL_READERS, GoalReaders } from './loopx/reader.ts'
import { sharedGoalRecords } from './record/keeper.ts'
import { createRuntime } from './runtime/index.ts'
import { addSettingsChannel } from './settings/index.ts'
import { sharedGate } from './turns/gate.ts'

export const name = 'loopx-board'

export const apply = defineRow(name, NO_SETTINGS, (ctx) => {
  const runtime = createRuntime()
  const readers = sharedService(ctx, GOAL_READERS, () => new GoalReaders(runtime))
  addBoard(ctx, { gate: sharedGate(ctx), readers, runtime, records: sharedGoalRecords(ctx), cancelGoal })
  addSettingsChannel(ctx)
})

// The row that gives the page a goal's texts, and takes what the person does there.

import { sharedGoals } from '../goal/service.ts'
import { defineRow, NO_SETTINGS } from '../platform/host/row.ts'
import { addBoard } from '../views/board/index.ts'
import { addSettingsChannel } from '../views/settings/index.ts'

export const name = 'loopx-board'

export const apply = defineRow(name, NO_SETTINGS, (ctx) => {
  addBoard(ctx, sharedGoals(ctx))
  addSettingsChannel(ctx)
})

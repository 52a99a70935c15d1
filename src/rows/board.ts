// The row that gives the page a goal's texts and the Settings section, and takes what the person does there.

import { sharedGoals } from '../goal/service.ts'
import { defineRow, NO_SETTINGS } from '../platform/host/row.ts'
import { loadedAtFirstCall, serveChannel } from '../platform/host/web/channel.ts'
import { sharedSavedSettings } from '../platform/saved-settings/store.ts'
import { CALL_NAMES } from '../views/board/call-names.ts'
import { SETTINGS_CHANNEL } from '../wire/settings/fields.ts'

export const name = 'loopx-board'

export const apply = defineRow(name, NO_SETTINGS, (ctx) => {
  const goals = sharedGoals(ctx)
  const board = async () => (await import('../views/board/endpoints.ts')).boardEndpoints(ctx, goals)
  serveChannel(ctx, 'loopx-board', loadedAtFirstCall(CALL_NAMES, board))
  const saved = sharedSavedSettings(ctx)
  const settings = async () => (await import('../views/settings/endpoints.ts')).settingsEndpoints(ctx, saved)
  serveChannel(ctx, SETTINGS_CHANNEL, loadedAtFirstCall(['read', 'models', 'save', 'test'], settings))
})

// The host's end of the section in DSH's Settings.
import type { Context } from '../host/types.ts'
import { loadedAtFirstCall, serveChannel } from '../host/web/channel.ts'
import { sharedSavedSettings } from '../saved-settings/store.ts'
import { SETTINGS_CHANNEL } from '../shared/settings/fields.ts'

export function addSettingsChannel(ctx: Context): void {
  const saved = sharedSavedSettings(ctx)
  const load = async () => (await import('./endpoints.ts')).settingsEndpoints(ctx, saved)
  serveChannel(ctx, SETTINGS_CHANNEL, loadedAtFirstCall(['read', 'save', 'test'], load))
}

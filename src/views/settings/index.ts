// The host's end of the section in DSH's Settings.
import type { Context } from '../../platform/host/types.ts'
import { loadedAtFirstCall, serveChannel } from '../../platform/host/web/channel.ts'
import { sharedSavedSettings } from '../../platform/saved-settings/store.ts'
import { SETTINGS_CHANNEL } from '../../wire/settings/fields.ts'

export function addSettingsChannel(ctx: Context): void {
  const saved = sharedSavedSettings(ctx)
  const load = async () => (await import('./endpoints.ts')).settingsEndpoints(ctx, saved)
  serveChannel(ctx, SETTINGS_CHANNEL, loadedAtFirstCall(['read', 'save', 'test'], load))
}

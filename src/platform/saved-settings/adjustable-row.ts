import type { z } from 'zod'
import type { RowId, SettingKey } from '../../wire/settings/fields.ts'
import { defineRow, guarded } from '../host/row.ts'
import type { Context } from '../host/types.ts'
import { RowSettings } from './row-settings.ts'
import { sharedSavedSettings } from './store.ts'

export type OnChange = (listener: (changed: SettingKey[]) => unknown) => void

/** `defineRow` for a row with settings on the page. These change in `settings` while it runs, so keep no copy of one. */
export function defineAdjustableRow<T extends Record<string, unknown>>(
  id: RowId,
  schema: z.ZodType<T>,
  setup: (ctx: Context, settings: T, onChange: OnChange) => void,
): (ctx: Context, config?: unknown) => Promise<void> {
  return (rowContext, config) =>
    defineRow(id, schema, (ctx) => {
      const row = new RowSettings(id, schema, (config ?? {}) as Record<string, unknown>)
      const saved = sharedSavedSettings(ctx)
      const withdraw = ctx.effect(() => saved.add(row))
      try {
        setup(ctx, row.current, (listener) => row.onChange(guarded('Applying a setting', listener)))
      } catch (error) {
        // The page is to show it as off.
        withdraw()
        throw error
      }
    })(rowContext, config)
}

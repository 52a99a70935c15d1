import { Settings } from '../memory/settings.ts'
import { startMemory } from '../memory/start.ts'
import { defineAdjustableRow } from '../platform/saved-settings/store.ts'

export const name = 'loopx-memory'

export const apply = defineAdjustableRow(name, Settings, startMemory)

// The settings that the page can change, and the row that each belongs to. The page imports this, so it has no zod.

export const ROW_OF = {
  budget: 'loopx-driver',
  answerTimeoutMs: 'loopx-driver',
  keepAwake: 'loopx-driver',
  maxRunningGoals: 'loopx-driver',
  queueBudget: 'loopx-driver',
  fallbackModels: 'loopx-autoresume',
  targets: 'loopx-alerts',
  detail: 'loopx-alerts',
  capture: 'loopx-memory',
  recall: 'loopx-memory',
  promoteSnapshots: 'loopx-memory',
} as const

export type SettingKey = keyof typeof ROW_OF
export type RowId = (typeof ROW_OF)[SettingKey]
export const SETTING_KEYS = Object.keys(ROW_OF) as SettingKey[]

export const SETTINGS_CHANNEL = 'loopx-settings'

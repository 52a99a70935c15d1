import { z } from 'zod'
import { flag, modelSetting } from '../../platform/saved-settings/store.ts'

const DAY_MS = 24 * 60 * 60_000
const duration = z
  .int()
  .min(0)
  .max(30 * DAY_MS)

export const Settings = z.strictObject({
  /** Unset or blank: every conversation. */
  targetSessionId: z.string().trim().nullish(),
  bootGraceMs: duration.default(1_800_000),
  initialDelayMs: duration.max(DAY_MS).default(3000),
  pollIntervalMs: duration.min(1).max(DAY_MS).default(5000),
  promptText: z.string().trim().min(1).max(4000).optional(),
  liveWatch: flag.default(true),
  maxResumeAttempts: z.int().min(0).default(2),
  skipWhenInputPending: flag.default(true),
  maxAgeMs: duration.default(DAY_MS),
  outageLimitMs: duration.default(DAY_MS / 2),
  balanceProbeMs: duration.default(300_000),
  fallbackModels: z.preprocess((value) => (typeof value === 'string' ? [value] : (value ?? [])), z.array(modelSetting)),
  fallbackAfterMs: duration.default(600_000),
  /** Plain text, not regular expressions: a pasted error message must just work. */
  retryablePatterns: z.array(z.string().trim().min(1)).default([]),
})
export type Settings = z.infer<typeof Settings>

export function isTarget({ targetSessionId }: Settings, id: string): boolean {
  return !targetSessionId || targetSessionId === id
}

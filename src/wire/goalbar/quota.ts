import { z } from 'zod'

/** A used-up LoopX quota, in turns. */
export const Quota = z.strictObject({
  spent: z.number(),
  allowed: z.number(),
  windowHours: z.number(),
  /** When a turn leaves the window, and so frees the next one. */
  returnsAt: z.number().optional(),
  /** Twice what is used, up to the whole window. Absent where the quota is at that already. */
  raised: z.strictObject({ allowed: z.number(), compute: z.number() }).optional(),
})
export type Quota = z.infer<typeof Quota>

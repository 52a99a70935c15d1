/** Why a turn failed. It goes with the state, which says what happens next. */
export const CAUSES = [
  'rate_limit',
  'usage_window',
  'balance',
  'overload',
  'network',
  'context',
  'credentials',
  'refusal',
  'disk',
  /** It holds one of the person's `retryablePatterns`. */
  'listed',
  'unknown',
] as const

export type Cause = (typeof CAUSES)[number]

/** `label` names the cause in a word or two, and `hint` in a sentence. */
export type CauseTexts = Record<Cause, { label: string; hint: string }>

/** The longest answer, check or budget that the page sends. */
export const MAX_TYPED_CHARS = 2000

/** Longer than the host holds a request. It ends one that a sleeping laptop has left hanging. */
export const READ_TIMEOUT_MS = 60_000
export const ACTION_TIMEOUT_MS = 180_000

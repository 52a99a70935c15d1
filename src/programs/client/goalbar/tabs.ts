// A browser allows six connections to a host across all its tabs, and each DSH tab keeps one for itself.
// A held request of ours on top of that could take the last one and freeze DSH's page.
const LOCK = 'dsh-loopx-plugin.tab'
const MAX_TABS_THAT_HOLD = 2

/** Lets every tab count this one. Returns the way to stop. */
export function announceTab(): () => void {
  let release: (() => void) | undefined
  const released = new Promise<void>((resolve) => {
    release = resolve
  })
  // Web Locks exist only on loopback and HTTPS, and not where the browser blocks storage.
  navigator.locks?.request(LOCK, { mode: 'shared' }, () => released).catch(() => undefined)
  return () => release?.()
}

/** Whether there is surely a connection to spare for a held request. */
export async function mayHoldRequest(): Promise<boolean> {
  const locks = await navigator.locks?.query().catch(() => undefined)
  return locks?.held !== undefined && locks.held.filter(({ name }) => name === LOCK).length <= MAX_TABS_THAT_HOLD
}

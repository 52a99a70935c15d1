// A control of ours that leaves the page would drop the keyboard's focus to the top of DSH's page.

const OURS = '[class*=loopx-]'

/** Gives the focus to the nearest part of ours that is left, from which Tab goes on. Returns the way to stop. */
export function keepFocus(): () => void {
  /** The focused element, and then those round it. */
  let chain: HTMLElement[] = []
  const observer = new MutationObserver(() => {
    if (chain[0]?.isConnected !== false) return
    const heir = chain.find((element) => element.isConnected && element.getClientRects().length > 0)
    forget()
    if (!heir || document.activeElement !== document.body) return
    if (!heir.hasAttribute('tabindex')) heir.tabIndex = -1
    heir.focus({ preventScroll: true })
  })

  function forget(): void {
    chain = []
    observer.disconnect()
  }

  function remember({ target }: Event): void {
    forget()
    for (let element = target as HTMLElement | null; element?.closest?.(OURS); element = element.parentElement)
      chain.push(element)
    if (chain.length > 0) observer.observe(document.body, { childList: true, subtree: true })
  }

  // Removing an element blurs it too, and only afterwards can that be told from the person's leaving it.
  const forgetIfLeft = (): void =>
    queueMicrotask(() => {
      if (chain[0]?.isConnected && chain[0] !== document.activeElement) forget()
    })

  const stopped = new AbortController()
  document.addEventListener('focusin', remember, { signal: stopped.signal })
  document.addEventListener('focusout', forgetIfLeft, { signal: stopped.signal })
  return () => {
    stopped.abort()
    forget()
  }
}

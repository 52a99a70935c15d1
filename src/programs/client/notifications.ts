// The browser's notifications, which the person must ask for.
const OPT_IN = 'dsh-loopx-plugin.notify.v1'

export function notify(title: string, options: NotificationOptions, clicked: () => void): void {
  if (!wantsNotifications()) return
  try {
    new Notification(title, options).onclick = clicked
  } catch {
    // Mobile browsers notify only from a service worker. The title is still marked.
  }
}

export function wantsNotifications(): boolean {
  try {
    return Notification.permission === 'granted' && localStorage.getItem(OPT_IN) === 'on'
  } catch {
    return false
  }
}

/** Resolves with whether notifications are now on: the browser may refuse them, or its storage. */
export async function setNotifications(wanted: boolean): Promise<boolean> {
  try {
    if (wanted && (await Notification.requestPermission()) === 'granted') localStorage.setItem(OPT_IN, 'on')
    else localStorage.removeItem(OPT_IN)
  } catch {
    return false
  }
  return wantsNotifications()
}

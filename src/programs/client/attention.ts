// Tells a person who is looking elsewhere that a goal has finished or needs them.

import { orUndefined } from '../../wire/failure.ts'
import type { VerdictView } from '../../wire/goalbar/wire.ts'
import type { Reason } from '../../wire/reasons/table.ts'
import { describeVerdict, WORDS } from '../../wire/report/words.ts'
import { labelOf, needsPerson, type ShownState, shownStateOf } from './goalbar/describe.ts'
import type { BarWords } from './goalbar/words.ts'

const MARKS = { needs: '(!) ', done: '✓ ' }

export interface Sighting {
  sessionId: string
  state: Reason | 'starting'
  goalId: string | undefined
  judged: VerdictView
}

/** The GoalBar reports the goal that is shown, and the list of goals all others. */
export class Attention {
  readonly #openConversation: (sessionId: string) => void
  readonly #states = new Map<string, ShownState>()
  readonly #unseen = new Map<string, keyof typeof MARKS>()
  #shown: string | undefined
  #mark = ''

  constructor(openConversation: (sessionId: string) => void) {
    this.#openConversation = openConversation
  }

  /** Keeps the mark ahead of the title, which DSH rewrites. Returns the way to stop. */
  watchPage(): () => void {
    const observer = new MutationObserver(() => this.#markTitle())
    const returned = (): void => this.#markSeen((id, news) => id === this.#shown || news === 'done')
    observer.observe(document.head, { childList: true, characterData: true, subtree: true })
    document.addEventListener('visibilitychange', returned)
    return () => {
      observer.disconnect()
      document.removeEventListener('visibilitychange', returned)
      this.#unseen.clear()
      this.#markTitle()
    }
  }

  /** This conversation's GoalBar is on the page. Returns the way to say that it has left. */
  show(sessionId: string): () => void {
    this.#shown = sessionId
    this.#markSeen((id) => id === sessionId)
    return () => {
      if (this.#shown === sessionId) this.#shown = undefined
    }
  }

  listSeen(): void {
    this.#markSeen(() => true)
  }

  /** The list is a moment behind the GoalBar, so it has no say on the goal that is shown. */
  noteListed(goals: Sighting[], t: BarWords): void {
    for (const goal of goals) if (goal.sessionId !== this.#shown) this.note(goal, t)
  }

  note(sighting: Sighting, t: BarWords): void {
    const { sessionId, judged } = sighting
    const shown = shownStateOf(sighting.state, judged)
    // That the goal has come to wait for a question that it was asking is no news.
    const state = shown === 'asking' ? 'needs_gate' : shown
    const before = this.#states.get(sessionId)
    // The gate passes through `deciding` whenever it looks, which must not make old news new.
    if (state === before || (state === 'deciding' && before)) return
    this.#states.set(sessionId, state)
    this.#unseen.delete(sessionId)
    const isMissed = state === 'done' ? document.hidden : needsPerson(state) && !this.#isInSight(sessionId)
    const isAccepted = state === 'done' && judged.acceptedAt !== undefined
    if (before && isMissed && !isAccepted) {
      this.#unseen.set(sessionId, state === 'done' ? 'done' : 'needs')
      // With one tag, several tabs show one notification.
      notify(labelOf(state, t), { body: bodyOf(sighting, t), tag: `loopx-${sessionId}-${state}` }, () => {
        window.focus()
        this.#openConversation(sessionId)
      })
    }
    this.#markTitle()
  }

  #isInSight(sessionId: string): boolean {
    return !document.hidden && sessionId === this.#shown
  }

  #markSeen(isSeen: (sessionId: string, news: keyof typeof MARKS) => boolean): void {
    if (document.hidden) return
    for (const [id, news] of this.#unseen) if (isSeen(id, news)) this.#unseen.delete(id)
    this.#markTitle()
  }

  #markTitle(): void {
    const unseen = [...this.#unseen.values()]
    const news = unseen.includes('needs') ? 'needs' : unseen[0]
    const bare = document.title.startsWith(this.#mark) ? document.title.slice(this.#mark.length) : document.title
    this.#mark = news ? MARKS[news] : ''
    // Writing the title brings us here again.
    if (bare && document.title !== this.#mark + bare) document.title = this.#mark + bare
  }
}

// The browser's notifications, which the person must ask for.
const OPT_IN = 'dsh-loopx-plugin.notify.v1'

function bodyOf({ state, goalId, judged }: Sighting, { language }: BarWords): string {
  const goal = `LoopX · ${goalId ?? ''}`
  return state === 'done' ? `${describeVerdict(judged, WORDS[language])}\n${goal}` : goal
}

function notify(title: string, options: NotificationOptions, clicked: () => void): void {
  if (!wantsNotifications()) return
  try {
    new Notification(title, options).onclick = clicked
  } catch {
    // Mobile browsers notify only from a service worker. The title is still marked.
  }
}

export function wantsNotifications(): boolean {
  return orUndefined(() => Notification.permission === 'granted' && localStorage.getItem(OPT_IN) === 'on') ?? false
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

// The page's end of the board's channel: acting on a goal, and following what the board says.

import { type ReactNode, useEffect, useRef, useState, useSyncExternalStore } from 'react'
import type { CallName, FollowedName, Refusal, RequestOf, ShownGoal, ValueOf } from '../../wire/board/wire.ts'
import type { Language } from '../../wire/language.ts'
import { backoffMs, poll } from '../../wire/waiting.ts'
import { ACTION_TIMEOUT_MS, type Call, Observable, pause, READ_TIMEOUT_MS } from './channel.ts'
import type { BarWords } from './goalbar/words.ts'

/** What a view needs to act on the goal that it shows. */
export interface GoalControl {
  board: Call
  goal: ShownGoal
  t: BarWords
  /** The goal may have changed, so it is to be read again. */
  changed?: () => void
}

export interface BoardAction {
  isBusy: boolean
  /** Why the last call did not work, as an alert. */
  problem: ReactNode
  /** Sends it once, and one at a time. Resolves with undefined after it has set `problem`. */
  run<Name extends Exclude<CallName, FollowedName>>(
    name: Name,
    request: Omit<RequestOf<Name>, keyof ShownGoal>,
  ): Promise<ValueOf<Name> | undefined>
}

/** The proof and git have time limits of their own. */
const UNTIMED: CallName[] = ['recheck', 'accept', 'discard']

/** For a call that concerns no goal yet. */
export type BoardControl = Omit<GoalControl, 'goal'> & { goal?: ShownGoal }

export function useBoardAction({ board, goal, t, changed }: BoardControl): BoardAction {
  // State alone would let the second half of a double click through.
  const underWay = useRef(false)
  const [isBusy, setBusy] = useState(false)
  const [refusal, setRefusal] = useState<Refusal | 'unanswered'>()

  async function run<Value>(name: CallName, request: object): Promise<Value | undefined> {
    if (underWay.current) return undefined
    underWay.current = true
    setBusy(true)
    type Reply = { value?: Value; refused?: Refusal | 'unanswered' }
    const limit = UNTIMED.includes(name) ? undefined : AbortSignal.timeout(ACTION_TIMEOUT_MS)
    const reply = await board<Reply>(name, { ...goal, ...request }, limit).catch(
      (): Reply => ({ refused: 'unanswered' }),
    )
    underWay.current = false
    setBusy(false)
    setRefusal(reply.refused)
    changed?.()
    return reply.value
  }

  const problem = refusal && (
    <p className="loopx-problem" role="alert">
      {typeof refusal === 'string' ? t[`refused.${refusal}`] : refusal.line}
    </p>
  )
  return { isBusy, problem, run }
}

/** One at a time, since fifty diffs at once would use up the page's connections. */
let fetching: Promise<unknown> = Promise.resolve()

/** Asks whenever `request` or `revision` changes, unless `request` is false. The last value stays meanwhile. */
export function useFetched<Name extends 'diff' | 'fileTraits' | 'queueChoices'>(
  { changed: _changed, ...control }: BoardControl,
  name: Name,
  request: Omit<RequestOf<Name>, keyof ShownGoal> | false,
  revision: number | undefined,
): Omit<BoardAction, 'run'> & { value: ValueOf<Name> | undefined } {
  const { problem, run } = useBoardAction(control)
  const [fetched, setFetched] = useState<{ asked: string; value: ValueOf<Name> | undefined }>()
  const asked = JSON.stringify([request, revision])
  // biome-ignore lint/correctness/useExhaustiveDependencies: `asked` stands for the request
  useEffect(() => {
    let isWanted = true
    fetching = fetching.then(async () => {
      const value = isWanted && request ? await run(name, request) : undefined
      if (isWanted) setFetched({ asked, value })
    })
    return () => {
      isWanted = false
    }
  }, [asked])
  return { value: fetched?.value, isBusy: fetched?.asked !== asked, problem }
}

const POLL_MS = 2500
const RETRY = { firstMs: 5000, longestMs: 30_000 }

export interface Seen<Value> {
  /** The last that arrived, kept through an outage. */
  value?: Value
  /** DSH does not answer, or the board's row is off. */
  offline: boolean
}

type News<Value> = { cursor: string; value?: Value }

/** One of the board's readings, kept current. It polls, because held requests would use up the page's connections. */
export class Followed<Name extends FollowedName> extends Observable<Seen<ValueOf<Name>>> {
  readonly #read: (cursor: string | undefined, signal: AbortSignal) => Promise<News<ValueOf<Name>>>
  #round = new AbortController()

  constructor(call: Call, name: Name, request: Omit<RequestOf<Name>, 'cursor'>) {
    super({ offline: false })
    this.#read = (cursor, signal) => call(name, { ...request, cursor }, signal)
  }

  /** Follows it until the function that this returns is called. */
  follow(): () => void {
    const stopped = new AbortController()
    void this.#poll(stopped.signal)
    return () => stopped.abort()
  }

  /** Asks at once, and discards an answer that is on its way. */
  readonly refresh = (): void => this.#round.abort()

  #poll(stopped: AbortSignal): Promise<void> {
    let cursor: string | undefined
    let faults = 0
    const look = async (): Promise<number> => {
      this.#round = new AbortController()
      const signal = AbortSignal.any([stopped, this.#round.signal])
      try {
        const reply = await this.#read(cursor, AbortSignal.any([signal, AbortSignal.timeout(READ_TIMEOUT_MS)]))
        signal.throwIfAborted()
        if (reply.value !== undefined) this.set({ value: reply.value, offline: false })
        cursor = reply.cursor
        faults = 0
        return POLL_MS
      } catch {
        if (signal.aborted) return 0
        this.set({ offline: true })
        cursor = undefined
        return backoffMs(RETRY, ++faults)
      }
    }
    return poll(stopped, look, (ms) => pause(ms, AbortSignal.any([stopped, this.#round.signal])))
  }
}

/** Follows a report or a question while the view is mounted. Another `request` needs a new `key`. */
export function useFollowed<Name extends 'report' | 'question'>(
  call: Call,
  name: Name,
  request: Omit<RequestOf<Name>, 'cursor'>,
): Seen<ValueOf<Name>> & { refresh(): void } {
  const [followed] = useState(() => new Followed(call, name, request))
  useEffect(() => followed.follow(), [followed])
  return { ...useSyncExternalStore(followed.subscribe, followed.get), refresh: followed.refresh }
}

/** Commands and alerts are worded by the host. Of several pages, the one in use has the last word. */
export function useTellLanguage(call: Call, language: Language): void {
  useEffect(() => {
    const tell = (): void => void call('language', { language }).catch(() => undefined)
    tell()
    window.addEventListener('focus', tell)
    return () => window.removeEventListener('focus', tell)
  }, [call, language])
}

import { hash } from 'node:crypto'
import type { Ending, LogFact, ProviderError, Queue } from '../platform/host/loop/facts.ts'
import { factsOf, ownEvents } from '../platform/host/loop/facts.ts'
import { invokesSkill, isGoalRound, isOurs, isTyped, textOf } from '../platform/host/loop/messages.ts'
import { asksThePerson, type FinishedCall, personsAnswerIn, skillLoadedBy } from '../platform/host/loop/tool-calls.ts'
import type { Message, Session } from '../platform/host/types.ts'
import { GOAL_LABEL, isAutomatic } from './inbox.ts'

/** A place in the log. */
export interface LogPlace {
  seq: number
  time: number
}

export interface TypedText extends LogPlace {
  id: string
  text: string
}

export interface Turn {
  start: LogPlace
  /** The text of our message, when the gate started this turn. */
  automatic?: string
  /** Only a notice of ours started it, so it is no part of the conversation's work. */
  notice?: boolean
  /** The person wrote in it, or to start it. */
  typed?: boolean
  /** DSH's own goal loop started it. */
  goalRound?: boolean
  stepped: boolean
  calls: FinishedCall[]
  /** A tool call was under way when the turn ended. */
  outcomeUnknown: boolean
  waitingFor?: 'approval' | 'answer' | undefined
  /** The call that waits. */
  waitingIn?: { name: string; args: string } | undefined
  /** Since when. */
  askedAt?: number | undefined
  /** Why a summary of the context failed in it. */
  compactionError?: string
  /** DSH's own retry of a failed request. */
  retry?: { attempt: number; at: number } | undefined
}

/** DSH started it by itself: for a job or a subagent that has ended, or for its own goal. */
export const isWoken = ({ automatic, notice, typed }: Turn): boolean => automatic === undefined && !notice && !typed

export interface EndedTurn extends Turn {
  end: LogPlace
  ending: Ending
}

export interface Setback extends LogPlace {
  startedAt: number
  /** Absent for a turn that was cut. */
  error?: ProviderError | undefined
  compactionError?: string | undefined
}

export function foldHistory(session: Session): History {
  const history = new History()
  for (const event of ownEvents(session)) for (const fact of factsOf(event)) history.add(fact, event)
  return history
}

/** What one conversation's log says, folded a fact at a time. Nothing here is stored, so it holds across restarts. */
export class History {
  /** Where the `loopx` skill was last invoked, and whether it was typed or the model loaded it. */
  invoked: (LogPlace & { typed: boolean }) | undefined
  /** What the person wrote, or answered on a question's card, as it reached the model. */
  readonly said: TypedText[] = []
  /** Where the turn that asked for a goal began, should a goal appear now. */
  request: LogPlace | undefined
  /** No turn of a goal has followed the last invocation, so a later message may answer the model's question. */
  settingUp = false
  /** The end of the last turn that may have changed something: not one that only met an outage. */
  workedSeq = -1
  /** The end of the last turn that was neither cut nor failed, and so left nothing to resume. */
  settledSeq = -1
  /** The model's last tool call. */
  calledSeq = -1
  /** The turns in a row that we ended, each with its cause. Failed turns between them do not break the row. */
  endedByUs: (LogPlace & { cause: string })[] = []
  /** The folders that the model has moved into, the latest last. */
  folders: string[] = []
  /** Where the sandbox has moved to, if it has. */
  root: string | undefined
  latest: LogPlace = { seq: -1, time: 0 }
  /** When the person last wrote. */
  typed: LogPlace = { seq: -1, time: 0 }
  stopSeq = -1
  compactions = 0
  open: Turn | undefined
  /** The last turn of work. What a notice's turn leaves behind is what it found. */
  last: EndedTurn | undefined
  /** Where each automatic turn since the person last wrote began. */
  automaticSeqs: number[] = []
  /** The same for the turns that DSH started by itself, once they have ended. */
  wokenSeqs: number[] = []
  /** When the person last started DSH's own goal loop, or changed it. */
  goalCommand: LogPlace = { seq: -1, time: 0 }
  /** Our messages that the model has been given since it last replied, and that no summary has replaced. */
  unanswered = ''
  /** The turns that were cut or failed since work last moved on. */
  setbacks: Setback[] = []

  readonly #inbox: Record<Queue, Message[]> = { 'next-turn': [], 'next-step': [] }
  readonly #calls = new Map<string, { name: string; args: string }>()
  readonly #approvals = new Set<string>()
  /** Calls that succeeded since the last clean ending. Repeating one after a crash is not progress. */
  readonly #succeeded = new Set<string>()

  get activated(): boolean {
    return this.invoked !== undefined
  }

  /** Returns the turn that this fact ends, if it ends one. */
  add(fact: LogFact, { seq, time }: LogPlace): EndedTurn | undefined {
    const at = { seq, time }
    this.latest = at
    if (fact.kind === 'turn-end') return this.#end(fact.ending, at)
    if (fact.kind === 'turn-start') this.#begin(at)
    else if (fact.kind === 'inbox') this.#splice(fact, at)
    else if (fact.kind === 'message') this.#hear(fact.message, at)
    else if (fact.kind === 'compacted') this.#compacted()
    else if (fact.kind === 'moved') this.#move(fact)
    else if (fact.kind === 'command' && fact.name === 'goal') this.goalCommand = at
    else if (this.open) this.#within(this.open, fact, at)
    return undefined
  }

  /** Some hosts leave a crashed turn open in the log. Call this when the agent is idle. */
  closeCutTurn(): void {
    if (this.open) this.#end({ kind: 'cut' }, this.latest)
  }

  #hear(message: Message, at: LogPlace): void {
    const { source } = message
    if (invokesSkill(source, 'loopx')) this.#invoke(at, true)
    if (isAutomatic(message)) {
      this.unanswered += textOf(message)
      this.settingUp &&= source.summary !== GOAL_LABEL
    }
    if (this.open && isGoalRound(source)) this.open.goalRound = true
    if (!isTyped(source)) return
    this.said.push({ ...at, id: message.id, text: textOf(message) })
    if (!this.settingUp) this.request = this.open?.start ?? at
    this.unanswered = ''
    if (this.open) Object.assign(this.open, { notice: false, typed: true })
  }

  #invoke(at: LogPlace, typed: boolean): void {
    // When the model reads the skill in a turn without the person, nobody is asking for a new goal.
    if (this.activated && !typed && !this.open?.typed) return
    this.invoked = { ...at, typed }
    this.request = this.open?.start ?? at
    this.settingUp = true
  }

  #move({ folder, isRoot }: Extract<LogFact, { kind: 'moved' }>): void {
    this.folders = [...this.folders.filter((each) => each !== folder), folder]
    if (isRoot) this.root = folder
  }

  #compacted(): void {
    this.compactions += 1
    this.unanswered = ''
  }

  #begin(start: LogPlace): void {
    this.closeCutTurn()
    this.open = { start, stepped: false, calls: [], outcomeUnknown: false }
  }

  #within(turn: Turn, fact: LogFact, at: LogPlace): void {
    switch (fact.kind) {
      case 'step-start':
        if (!turn.stepped && turn.automatic !== undefined) this.automaticSeqs.push(turn.start.seq)
        turn.stepped = true
        return
      case 'reply':
        this.unanswered = ''
        turn.retry = undefined
        return
      case 'provider-retry':
        turn.retry = { attempt: fact.attempt, at: at.time + fact.delayMs }
        return
      case 'compaction-failed':
        turn.compactionError = fact.error
        return
      case 'approval':
        if (fact.open) this.#approvals.add(fact.id)
        else this.#approvals.delete(fact.id)
        break
      case 'tool-call':
        this.#calls.set(fact.id, fact)
        this.calledSeq = at.seq
        break
      case 'tool-result':
        // DSH makes such a result up when it reopens a crashed turn: the call never came back.
        if (fact.outcome !== 'unknown') this.#settle(fact, turn, at)
        break
      default:
        return
    }
    const calls = [...this.#calls.values()]
    const asking = calls.find(({ name }) => asksThePerson(name))
    turn.waitingFor = this.#approvals.size > 0 ? 'approval' : asking ? 'answer' : undefined
    turn.waitingIn = turn.waitingFor && (asking ?? calls[0])
    turn.askedAt = turn.waitingFor && (turn.askedAt ?? at.time)
  }

  #settle({ id, outcome, content }: Extract<LogFact, { kind: 'tool-result' }>, turn: Turn, at: LogPlace): void {
    const ok = outcome === 'ok'
    const call = this.#calls.get(id)
    this.#calls.delete(id)
    if (call) turn.calls.push({ name: call.name, args: call.args, ok, result: content })
    if (!call || !ok) return
    const answer = personsAnswerIn(call.name, content)
    if (answer) this.said.push({ ...at, id, text: answer })
    if (skillLoadedBy(call) === 'loopx') this.#invoke(at, false)
    const signature = hash('sha256', `${call.name}\0${call.args}`, 'base64')
    if (!this.#succeeded.has(signature) && !this.open?.notice) this.setbacks = []
    this.#succeeded.add(signature)
  }

  #end(ending: Ending, end: LogPlace): EndedTurn | undefined {
    const turn = this.open
    const outcomeUnknown = this.#calls.size > 0
    this.open = undefined
    this.#calls.clear()
    this.#approvals.clear()
    if (ending.kind === 'stopped') this.stopSeq = end.seq
    // The gate withdrew its own message before the first step, so nothing happened.
    if (!turn || (ending.kind === 'completed' && !turn.stepped && turn.automatic !== undefined)) return undefined
    const ended = { ...turn, outcomeUnknown, end, ending }
    if (turn.notice && ending.kind !== 'stopped') return ended
    this.#count(ended)
    return ended
  }

  #count(turn: EndedTurn): void {
    const { ending, end } = turn
    this.last = turn
    const askedForGoal = (this.invoked?.seq ?? -1) > turn.start.seq
    if (turn.stepped && isWoken(turn) && !askedForGoal) this.wokenSeqs.push(turn.start.seq)
    // One that we refused has changed nothing.
    if (ending.kind === 'ended-by-us' && !turn.stepped) return
    if (ending.kind !== 'error' || turn.calls.length > 0) this.workedSeq = end.seq
    if (ending.kind === 'cut' || ending.kind === 'error') {
      const error = ending.kind === 'error' ? ending.error : undefined
      this.setbacks.push({ ...end, startedAt: turn.start.time, error, compactionError: turn.compactionError })
      return
    }
    this.setbacks = []
    this.settledSeq = end.seq
    this.#succeeded.clear()
    this.endedByUs = ending.kind === 'ended-by-us' ? [...this.endedByUs, { ...end, cause: ending.cause }] : []
  }

  #splice({ queue, start, removed, claimed, inserted }: Extract<LogFact, { kind: 'inbox' }>, at: LogPlace): void {
    const taken = this.#inbox[queue].splice(start, removed, ...inserted)
    const opener = claimed && queue === 'next-turn' ? taken.find(({ source }) => isOurs(source)) : undefined
    if (opener && this.open) {
      if (isAutomatic(opener)) this.open.automatic = textOf(opener)
      else this.open.notice = true
    }
    if (inserted.some(({ source }) => isTyped(source))) {
      this.typed = at
      this.automaticSeqs = []
      this.wokenSeqs = []
      this.setbacks = []
    }
  }
}

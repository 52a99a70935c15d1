import { EventEmitter } from 'node:events'
import { join } from 'node:path'
import { followActivity, type NextHook, type Step, type StepDecision } from '../platform/host/loop/activity.ts'
import { hasWorkingSubagents, isRoot, liveAgents, rootIdOf } from '../platform/host/loop/agents.ts'
import { isArchived, isHeadless } from '../platform/host/profile.ts'
import { guarded, sharedService } from '../platform/host/row.ts'
import type { Agent, Context } from '../platform/host/types.ts'
import { stateFolder } from '../platform/system/dsh-home.ts'
import { personLanguage } from '../platform/system/language.ts'
import { Failure } from '../wire/failure.ts'
import { type Refusal, translated } from '../wire/language.ts'
import { Conversation, type GateEvents } from './conversation.ts'
import { Journal } from './journal.ts'
import { Ownership } from './ownership.ts'
import type { Proposers, TurnCheck } from './proposals.ts'
import { OWNERS_FOLDER, type Records, recordsOfThisProcess } from './records.ts'

const WORDS = translated(
  { notMain: ['This is not a main conversation.', 'Type the command in one.'] as Refusal },
  { notMain: ['这不是主对话。', '请在主对话中输入该命令。'] },
)

/** Runs round each step of a conversation and of its subagents. It must not throw. */
export type AroundSteps = (conversation: Conversation, step: Step, next: NextHook) => Promise<StepDecision>

/** The one gate of this DSH, shared by every row that asks for it. */
export function sharedGate(ctx: Context): Gate {
  return sharedService(ctx, 'loopxGate', (root) => new Gate(root, stateFolder()))
}

/** Keeps a Conversation for each live root agent, and what features have added to decide about their turns. */
export class Gate {
  readonly records: Records

  readonly #ctx: Context
  readonly #folder: string
  readonly #conversations = new Map<string, Conversation>()
  readonly #proposers: Proposers = {}
  readonly #checks: TurnCheck[] = []
  #aroundSteps: AroundSteps | undefined
  readonly #events = new EventEmitter().setMaxListeners(0)
  readonly #unfollow: () => void

  constructor(ctx: Context, folder: string) {
    this.#ctx = ctx
    this.#folder = folder
    this.records = recordsOfThisProcess(join(folder, OWNERS_FOLDER))
    this.#unfollow = followActivity(ctx, {
      opened: (agent) => this.#adopt(agent),
      closed: (agent) => this.#forget(agent),
      statusChanged: (agent) => this.get(agent.id)?.decideAfresh(),
      logged: (session, event) => this.get(session.id)?.logged(event),
      beforeStep: (step, next) => this.#beforeStep(step, next),
    })
    for (const agent of liveAgents(ctx)) this.#adopt(agent)
  }

  /** Undefined unless the conversation is live, and a root one, and DSH is not headless. */
  get(id: string): Conversation | undefined {
    return this.#conversations.get(id)
  }

  /** The conversation that a command was typed in. */
  mainConversation(id: string): Conversation {
    const conversation = this.get(id)
    if (conversation) return conversation
    throw new Failure('usage', ...WORDS[personLanguage()].notMain)
  }

  get conversations(): Conversation[] {
    return [...this.#conversations.values()]
  }

  /** Returns the way to withdraw the proposer. */
  addProposer<K extends keyof Proposers>(slot: K, proposer: Proposers[K]): () => void {
    const set = (value: Proposers[K]): void => {
      this.#proposers[slot] = value
      this.#reconsiderAll()
    }
    set(proposer)
    return () => {
      if (this.#proposers[slot] === proposer) set(undefined)
    }
  }

  /** Returns the way to withdraw the check. */
  addCheck(check: TurnCheck): () => void {
    this.#checks.push(check)
    this.#reconsiderAll()
    return () => {
      if (this.#checks.includes(check)) this.#checks.splice(this.#checks.indexOf(check), 1)
      this.#reconsiderAll()
    }
  }

  /** Returns the way to withdraw it. */
  aroundSteps(around: AroundSteps): () => void {
    this.#aroundSteps = around
    return () => {
      this.#aroundSteps = undefined
    }
  }

  /** Returns the way to stop listening. */
  on<K extends keyof GateEvents>(event: K, listener: (...args: GateEvents[K]) => unknown): () => void {
    const safe = guarded('Following a conversation', listener) as (...args: unknown[]) => void
    this.#events.on(event, safe)
    return () => this.#events.off(event, safe)
  }

  close(): void {
    this.#unfollow()
    for (const { agent } of this.#conversations.values()) this.#forget(agent)
  }

  #beforeStep(step: Step, next: NextHook): Promise<StepDecision> {
    const conversation = this.get(rootIdOf(this.#ctx, step.agent.session))
    if (!conversation) return next()
    const dispatch = (): Promise<StepDecision> => conversation.beforeStep(step, next)
    return this.#aroundSteps?.(conversation, step, dispatch) ?? dispatch()
  }

  #reconsiderAll(): void {
    for (const conversation of this.#conversations.values()) conversation.reconsider()
  }

  #adopt(agent: Agent): void {
    const ctx = this.#ctx
    const known = this.get(agent.id)
    if (known?.agent === agent || !isRoot(agent.session) || isHeadless(ctx)) return
    known?.close()
    const ownership = new Ownership(this.records, join(this.#folder, 'tallies-v1'), agent.id)
    const conversation = new Conversation(agent, {
      journal: new Journal(join(this.#folder, 'journal'), agent.id, () => ownership.isLost()),
      ownership,
      proposers: this.#proposers,
      checks: this.#checks,
      archived: () => isArchived(ctx, agent.id),
      subagentsWorking: () => hasWorkingSubagents(ctx, agent.id),
      emit: (event, ...args) => this.#events.emit(event, ...args),
    })
    this.#conversations.set(agent.id, conversation)
    this.#events.emit('opened', conversation)
    conversation.decideAfresh()
  }

  #forget(agent: Agent): void {
    if (this.get(agent.id)?.agent !== agent) return
    this.get(agent.id)?.close()
    this.#conversations.delete(agent.id)
  }
}

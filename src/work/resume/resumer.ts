import { isArchived, liveAgent, wakeAgent } from '../../platform/host/loop/agents.ts'
import { say } from '../../platform/host/row.ts'
import type { Context } from '../../platform/host/types.ts'
import type { Conversation } from '../../turns/conversation.ts'
import type { Gate } from '../../turns/gate.ts'
import {
  type Hold,
  hasUnfinishedWork,
  type ResumeProposer,
  type ResumeTurn,
  type Subject,
} from '../../turns/proposals.ts'
import type { Claim } from '../../turns/records.ts'
import { decideResume, environmentLanguage, mayContinue, type Situation, type Standing } from './policy.ts'
import { isTarget, type Settings } from './settings.ts'

/** Claims dead owners' conversations, and proposes to continue what was cut or failed. */
export class Resumer implements ResumeProposer {
  readonly #ctx: Context
  readonly #gate: Gate
  readonly #settings: Settings
  readonly #standing = new Map<string, Standing>()
  readonly #unannounced = new Set<string>()

  constructor(ctx: Context, gate: Gate, settings: Settings) {
    this.#ctx = ctx
    this.#gate = gate
    this.#settings = settings
    // The row was reloaded with new settings.
    for (const id of gate.records.mine()) this.#standing.set(id, 'ran')
  }

  runsQueue({ id }: Subject): boolean {
    return mayContinue(this.#settings, id, this.#standing.get(id))
  }

  propose(subject: Subject, goal: Situation['goal']): ResumeTurn | Hold {
    const { last } = subject.history
    if (!last) return { reason: 'interrupted' }
    const standing = this.#standing.get(subject.id)
    // Asked only now: the first use of Intl loads its data, which DSH's start should not wait for.
    const language = environmentLanguage(process.env, Intl.DateTimeFormat().resolvedOptions().locale)
    return decideResume(subject, last, this.#settings, { goal, standing, language, now: Date.now() })
  }

  /** Notes what has run here, and prints the gate's first decision about a claimed conversation. */
  follow({ id, agent, status }: Conversation): void {
    const running = agent.status === 'running'
    if (running) this.#standing.set(id, 'ran')
    const undecided = status.reason === 'deciding' || status.reason === 'pausing'
    if (!undecided && this.#unannounced.delete(id)) announce(id, running || hasUnfinishedWork(status), status.reason)
  }

  /** Wakes the conversations of dead owners. The gate then decides about each as about any other. */
  async pickUp(signal: AbortSignal): Promise<void> {
    const { records } = this.#gate
    const wanted = (id: string): boolean =>
      isTarget(this.#settings, id) && !this.#gate.get(id)?.ownership.isLost() && !records.heldByLiveOther(id)
    // One at a time: waking reads a whole log.
    for (const claim of records.claim(wanted)) if (!signal.aborted) await this.#wake(claim)
  }

  /** For a conversation that no process had work for, so that there is no record to claim. */
  async pickUpSleeper(id: string): Promise<void> {
    if (isTarget(this.#settings, id) && !this.#gate.records.heldByLiveOther(id))
      await this.#wake({ id, touchedAt: Date.now() })
  }

  async #wake({ id, touchedAt }: Claim): Promise<void> {
    const skip = (why: string): void => {
      this.#gate.records.drop(id)
      announce(id, false, why)
    }
    if (isArchived(this.#ctx, id)) return skip('archived')
    if (Date.now() - touchedAt > this.#settings.maxAgeMs) return skip('too_old')
    // The person got there first.
    if (this.#standing.get(id) === 'ran') return this.#gate.get(id)?.decideSoon()
    this.#standing.set(id, 'claimed')
    this.#unannounced.add(id)
    try {
      if (!liveAgent(this.#ctx, id)) await wakeAgent(this.#ctx, id)
      this.#gate.get(id)?.decideAfresh()
    } catch {
      this.#standing.delete(id)
      this.#unannounced.delete(id)
      skip('DSH could not open it')
    }
  }
}

function announce(id: string, resumed: boolean, why: string): void {
  say(resumed ? `Resumed ${id} (${why}).` : `Left ${id} as it is (${why}).`)
}

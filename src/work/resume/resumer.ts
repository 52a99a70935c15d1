import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { Goals } from '../../goal/service.ts'
import { liveAgent, wakeAgent } from '../../platform/host/loop/agents.ts'
import { isArchived, whenBooted } from '../../platform/host/profile.ts'
import { say } from '../../platform/host/row.ts'
import type { Context } from '../../platform/host/types.ts'
import { readActive } from '../../platform/loopx/goal.ts'
import { REGISTRY } from '../../platform/loopx/registry.ts'
import type { Conversation } from '../../turns/conversation.ts'
import type { Gate } from '../../turns/gate.ts'
import type { Hold, ResumeProposer, ResumeTurn, Subject } from '../../turns/proposals.ts'
import { hasUnfinishedWork } from '../../turns/proposals.ts'
import type { Claim } from '../../turns/records.ts'
import { isInRun } from '../../turns/runs.ts'
import { poll, sleep } from '../../wire/waiting.ts'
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
  async pickUp(goals: Goals, signal: AbortSignal): Promise<void> {
    const { records } = this.#gate
    const wanted = (id: string): boolean => this.#mayWake(id) && !this.#gate.get(id)?.ownership.isLost()
    // One at a time: waking reads a whole log.
    for (const claim of await inOrderOfFolders(records.claim(wanted), goals))
      if (!signal.aborted) await this.#wake(claim)
  }

  /** For a conversation that no process had work for, so that there is no record to claim. */
  async pickUpSleeper(id: string): Promise<void> {
    if (this.#mayWake(id)) await this.#wake({ id, touchedAt: Date.now() })
  }

  #mayWake(id: string): boolean {
    return isTarget(this.#settings, id) && !isInRun(id) && !this.#gate.records.heldByLiveOther(id)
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

/** The goals that held their folders come first, and then those that waited for one, as they had stood in line. */
async function inOrderOfFolders(claims: readonly Claim[], goals: Goals): Promise<Claim[]> {
  const waitingSince = new Map<Claim, number>()
  for (const claim of claims) {
    // A fault here is met again, and shown, when the conversation opens.
    const wait = (await goals.glanceAt(claim.id).catch(() => undefined))?.()?.folderWaits.at(-1)
    if (wait && !wait.to) waitingSince.set(claim, wait.from)
  }
  return claims.toSorted((a, b) => (waitingSince.get(a) ?? 0) - (waitingSince.get(b) ?? 0))
}

function announce(id: string, resumed: boolean, why: string): void {
  say(resumed ? `Resumed ${id} (${why}).` : `Left ${id} as it is (${why}).`)
}

const WATCHED_FOR_MS = 30 * 86_400_000

interface Sleeper {
  cwd: string
  goalId: string
  /** It was still paused at this time. */
  pausedAt: number
}

/** Looks for cut turns while `bootGraceMs` lasts, and for paused goals that are resumed as long as any is paused. */
export async function pickUpAfterBoot(
  ctx: Context,
  goals: Goals,
  resumer: Resumer,
  settings: Settings,
  signal: AbortSignal,
): Promise<void> {
  await whenBooted(ctx)
  const deadline = Date.now() + settings.bootGraceMs
  await sleep(settings.initialDelayMs, signal)
  if (signal.aborted) return
  await resumer.pickUp(goals, signal)
  const sleepers = await findSleepers(goals)
  await poll(signal, async () => {
    if (Date.now() < deadline) await resumer.pickUp(goals, signal)
    for (const id of await takeResumed(sleepers, goals, signal)) await resumer.pickUpSleeper(id)
    return sleepers.size > 0 || Date.now() < deadline ? settings.pollIntervalMs : undefined
  })
}

/** The goals that were paused before this DSH started. Their conversations stay closed until one is resumed elsewhere. */
async function findSleepers(goals: Goals): Promise<Map<string, Sleeper>> {
  const sleepers = new Map<string, Sleeper>()
  for (const { sessionId, goalId, goalFolder: cwd, isSetUp, state } of await goals.all()) {
    if (isSetUp && state.reason === 'paused' && Date.now() - state.since < WATCHED_FOR_MS)
      sleepers.set(sessionId, { cwd, goalId, pausedAt: state.since })
  }
  return sleepers
}

/** The conversations whose goals are active again. They and those that have been opened leave `sleepers`. */
async function takeResumed(sleepers: Map<string, Sleeper>, goals: Goals, signal: AbortSignal): Promise<string[]> {
  const resumed: string[] = []
  for (const [id, sleeper] of sleepers) {
    const isOpen = goals.keeperOf(id) !== undefined
    const isActive = !isOpen && (await isActiveAgain(sleeper, goals, signal))
    if (isOpen || isActive) sleepers.delete(id)
    if (isActive) resumed.push(id)
  }
  return resumed
}

/** LoopX is asked only where its registry has changed. */
async function isActiveAgain(sleeper: Sleeper, { runtime }: Goals, signal: AbortSignal): Promise<boolean> {
  const { cwd, goalId, pausedAt } = sleeper
  const changedAt = (await stat(join(cwd, REGISTRY)).catch(() => undefined))?.mtimeMs ?? 0
  if (changedAt <= pausedAt) return false
  sleeper.pausedAt = changedAt
  // The conversation's Driver knows how to wait for a LoopX that fails, and how to say so.
  return readActive({ runtime, cwd, signal }, goalId).catch(() => !signal.aborted)
}

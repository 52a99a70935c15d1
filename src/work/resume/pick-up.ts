import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { Goals } from '../../goal/service.ts'
import { whenBooted } from '../../platform/host/loop/agents.ts'
import type { Context } from '../../platform/host/types.ts'
import { readActive } from '../../platform/loopx/goal.ts'
import { REGISTRY } from '../../platform/loopx/registry.ts'
import { poll, sleep } from '../../wire/waiting.ts'
import type { Resumer } from './resumer.ts'
import type { Settings } from './settings.ts'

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
  await resumer.pickUp(signal)
  const sleepers = new Sleepers(goals)
  await sleepers.load()
  await poll(signal, async () => {
    if (Date.now() < deadline) await resumer.pickUp(signal)
    for (const id of await sleepers.resumed(signal)) await resumer.pickUpSleeper(id)
    return sleepers.any || Date.now() < deadline ? settings.pollIntervalMs : undefined
  })
}

/** The goals that were paused before this DSH started. Their conversations stay closed until one is resumed elsewhere. */
class Sleepers {
  readonly #goals: Goals
  readonly #sleepers = new Map<string, Sleeper>()

  constructor(goals: Goals) {
    this.#goals = goals
  }

  get any(): boolean {
    return this.#sleepers.size > 0
  }

  async load(): Promise<void> {
    for (const { sessionId, goalId, goalFolder: cwd, isSetUp, state } of await this.#goals.all()) {
      if (isSetUp && state.reason === 'paused' && Date.now() - state.since < WATCHED_FOR_MS)
        this.#sleepers.set(sessionId, { cwd, goalId, pausedAt: state.since })
    }
  }

  /** The conversations whose goals are active again. LoopX is asked only where its registry has changed. */
  async resumed(signal: AbortSignal): Promise<string[]> {
    const resumed: string[] = []
    for (const [id, sleeper] of this.#sleepers) {
      const isOpen = this.#goals.keeperOf(id) !== undefined
      const isActive = !isOpen && (await this.#isActive(sleeper, signal))
      if (isOpen || isActive) this.#sleepers.delete(id)
      if (isActive) resumed.push(id)
    }
    return resumed
  }

  async #isActive(sleeper: Sleeper, signal: AbortSignal): Promise<boolean> {
    const { cwd, goalId, pausedAt } = sleeper
    const changedAt = (await stat(join(cwd, REGISTRY)).catch(() => undefined))?.mtimeMs ?? 0
    if (changedAt <= pausedAt) return false
    sleeper.pausedAt = changedAt
    // The conversation's Driver knows how to wait for a LoopX that fails, and how to say so.
    return readActive({ runtime: this.#goals.runtime, cwd, signal }, goalId).catch(() => !signal.aborted)
  }
}

// Goals' copies and branches. What does the work is loaded at its first use.
import { existsSync } from 'node:fs'
import type { Goal } from '../../goal/goal.ts'
import type { GoalKeeper } from '../../goal/keeper.ts'
import type { DriverOffers } from '../../goal/service.ts'
import { copiesFolder } from '../../platform/git/repository-root.ts'
import { whenBooted } from '../../platform/host/profile.ts'
import { guarded, unloadSignal } from '../../platform/host/row.ts'
import { hideRepositoriesFromDsh } from '../../platform/host/turn-summaries.ts'
import { isInside, realFolder } from '../../platform/system/files.ts'
import type { CheckResult } from '../../wire/report/report.ts'
import type { BranchWiring } from './copies.ts'

export type Branches = DriverOffers['branches'] & {
  make(goal: Goal, signal: AbortSignal): Promise<void>
  setUp(keeper: GoalKeeper, goal: Goal, signal: AbortSignal): Promise<CheckResult | undefined>
}

export function addBranches(given: Omit<BranchWiring, 'signal'>): Branches {
  const { ctx, goals } = given
  const wiring = { ...given, signal: unloadSignal(ctx) }
  const publishing = new Set<string>()
  async function publish(sessionId: string): Promise<void> {
    if (publishing.has(sessionId)) return
    publishing.add(sessionId)
    const { publishPending } = await import('./publishing.ts')
    await publishPending(wiring, sessionId).finally(() => publishing.delete(sessionId))
  }
  ctx.effect(() => goals.onChange(({ sessionId, branch }) => branch?.isPending && publish(sessionId)))
  hideRepositoriesFromDsh(ctx, (folder) => isInside(realFolder(copiesFolder()), folder))
  if (existsSync(copiesFolder())) {
    guarded("Looking after goals' copies", async () => {
      await whenBooted(ctx)
      await (await import('./publishing.ts')).catchUp(wiring)
    })()
  }
  return {
    make: async (goal, signal) => (await import('./copies.ts')).prepareCopy({ ...wiring, signal }, goal),
    setUp: async (keeper, goal, signal) => (await import('./copies.ts')).setUpCopy({ ...wiring, signal }, keeper, goal),
    accept: async (keeper, resolves) => (await import('./accepting.ts')).acceptBranch(wiring, keeper, resolves),
    discard: async (goal) => (await import('./discarding.ts')).discardBranch(wiring, goal),
  }
}

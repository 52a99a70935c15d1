// When a goal has ended, or its files have changed since, commits its work and brings its branch to the person's repository.
import { existsSync } from 'node:fs'
import { relative, sep } from 'node:path'
import type { Branch } from '../../goal/events.ts'
import { type Goal, hasCopy, isUnderWay, presentGoal } from '../../goal/goal.ts'
import { commitWork } from '../../platform/git/copies/committing.ts'
import { copyFolder, partsOf, RESULT, readLayout, removeCopy, sizeOfCopy } from '../../platform/git/copies/copy.ts'
import { changesOnBranch } from '../../platform/git/copies/difference.ts'
import { branchHas, publish } from '../../platform/git/copies/landing.ts'
import { liveAgent } from '../../platform/host/loop/agents.ts'
import { redactTextsIn } from '../../platform/runtime/index.ts'
import { branchNameOf } from '../../wire/branches/branch.ts'
import { subjectOf } from '../../wire/branches/pull-request.ts'
import { asFailure, orUndefined } from '../../wire/failure.ts'
import { totalLines } from '../../wire/report/account-lines.ts'
import { type BranchWiring, copyOf, dropCopy, withCopy } from './copies.ts'

const KEPT_MS = 14 * 86_400_000
const MAX_NAMED_FILES = 30
const SYNC_TIMEOUT_MS = 120_000

export type OnBranch = Goal & { branch: Branch }

const messageOf = ({ words, id }: Goal): string => `${subjectOf(words[0]?.text ?? '') || id}\n`

/** Call it under the copy's lock. Resolves with the commit. A failure is in the record too. */
export async function publishWork(wiring: BranchWiring, goal: OnBranch): Promise<string> {
  const { goals, signal } = wiring
  const copy = copyOf(goal.branch, signal)
  try {
    const commit = await commitWork(copy, messageOf(goal))
    const [held, bytes, changes] = await Promise.all([publish(copy), sizeOfCopy(copy), changesOf(wiring, goal.branch)])
    await syncCopysGit(wiring, goal)
    goals.note(goal, { type: 'published', commit, changes, held, bytes })
    return commit
  } catch (error) {
    if (!signal.aborted) goals.note(goal, { type: 'published', failure: asFailure(error).line })
    throw error
  }
}

async function changesOf({ goals, signal }: BranchWiring, branch: Branch): Promise<Branch['changes']> {
  const all = await changesOnBranch(copyOf(branch, signal), branch.base, branch.from)
  const named = await redactTextsIn(goals.runtime, { files: all.slice(0, MAX_NAMED_FILES) }, [], signal)
  return { count: all.length, lines: totalLines(all), files: named?.files ?? [] }
}

/**
 * So that the model's next commits follow the branch. Its `.git` is its own, so this runs in its sandbox. If that fails,
 * its later work is committed as one.
 */
async function syncCopysGit({ ctx, sandboxOf, signal }: BranchWiring, { sessionId, branch }: OnBranch): Promise<void> {
  const agent = liveAgent(ctx, sessionId)
  const sandbox = agent && orUndefined(() => sandboxOf(agent))
  const copy = copyOf(branch)
  for (const { gitDir, site } of sandbox ? partsOf(copy, await readLayout(copy)) : []) {
    const steps = [
      `fetch --quiet --no-tags --no-recurse-submodules ${relative(site.cwd, gitDir).replaceAll(sep, '/')} ${RESULT}`,
      `symbolic-ref HEAD refs/heads/${branchNameOf(branch.id)}`,
      'reset --quiet FETCH_HEAD',
    ].map((step) => `git --git-dir=.git ${step}`)
    const command = steps.join(sandbox?.platform === 'win32' ? '; if (-not $?) { exit 1 }; ' : ' && ')
    await sandbox?.run({ command, workdir: site.cwd, timeoutMs: SYNC_TIMEOUT_MS, signal }).catch(() => undefined)
  }
}

export async function publishPending(wiring: BranchWiring, sessionId: string): Promise<void> {
  const { ctx, goals } = wiring
  for (;;) {
    // A turn that was cancelled, or the next that the person typed, may still be writing.
    await liveAgent(ctx, sessionId)?.whenIdle()
    const pending = (await goals.goalsOf(sessionId)).find(({ ended, branch }) => ended && branch?.isPending)
    if (!pending || wiring.signal.aborted) return
    const goesOn = await withCopy(wiring, pending, async (present) => {
      const goal = await goals.goalOf(sessionId, pending.seq)
      if (isUnderWay(present) || !hasCopy(goal)) return false
      if (goal.branch.isPending) await publishWork(wiring, goal).catch(() => undefined)
      return true
    })
    if (!goesOn) return
  }
}

/** After a start: finishes what a crash cut, tries again what was held, and removes old copies that have nothing to lose. */
export async function catchUp(wiring: BranchWiring): Promise<void> {
  const onBranches = (await wiring.goals.every()).filter(({ branch }) => branch && existsSync(copyFolder(branch.id)))
  for (const goals of Map.groupBy(onBranches, ({ sessionId }) => sessionId).values()) {
    const goal = presentGoal(goals)
    if (goal?.ended && !wiring.goals.gate.records.heldByLiveOther(goal.sessionId))
      await withCopy(wiring, goal, (present) => tidy(wiring, present)).catch(() => undefined)
  }
}

async function tidy(wiring: BranchWiring, goal: Goal): Promise<void> {
  // A record that has lost an event may have lost that of its copy.
  if (!goal.branch || !goal.ended || goal.lost > 0) return
  if (!hasCopy(goal)) return removeCopy(copyOf(goal.branch))
  const { id, isPending, held, failure, commit: published } = goal.branch
  const isOld = Date.now() - (goal.timeline.at(-1)?.time ?? goal.ended.at) > KEPT_MS
  if (!isPending && !held && !failure && !isOld) return
  const commit = await publishWork(wiring, goal)
  if (isOld && commit === published && (await branchHas(copyOf(goal.branch), branchNameOf(id), commit)))
    await dropCopy(wiring, goal)
}

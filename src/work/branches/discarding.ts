// Discards a goal on a branch. Its work goes to the person's repository first, so that there is a way back.
import type { Goal } from '../../goal/goal.ts'
import { removeBranch } from '../../platform/git/copies/landing.ts'
import { archiveConversation } from '../../platform/host/conversations.ts'
import { endBackgroundWork, liveAgent } from '../../platform/host/loop/agents.ts'
import { personLanguage } from '../../platform/system/language.ts'
import { branchNameOf } from '../../wire/branches/branch.ts'
import { BRANCH_WORDS } from '../../wire/branches/words.ts'
import { type BranchWiring, copyOf, dropCopy, noteOnAll, withCopy } from './copies.ts'
import { type OnBranch, publishWork } from './publishing.ts'

export async function discardBranch(wiring: BranchWiring, given: Goal): Promise<string> {
  const { ctx, goals } = wiring
  const { sessionId } = given
  const words = BRANCH_WORDS[personLanguage()]
  const conversation = goals.gate.get(sessionId)
  if (given.phase !== 'queued' && !given.ended && conversation) await goals.cancel(sessionId)
  goals.note(given, { type: 'ended', how: 'cancelled', seq: conversation?.history.latest.seq ?? 0 })
  conversation?.endTurn('cancelled')
  const agent = liveAgent(ctx, sessionId)
  if (agent) await Promise.all([agent.whenIdle(), endBackgroundWork(ctx, agent, () => true, 'The goal was discarded.')])

  return withCopy(wiring, given, async (present) => {
    const goal = present as OnBranch
    const hasBegun = goal.turns.length > 0
    const lines = hasBegun ? [words.discarded, ...(await removeWork(wiring, goal))] : [words.removed]
    await noteOnAll(wiring, goal, { type: 'discarded' })
    await dropCopy(wiring, goal)
    // One that never had a conversation has nothing to archive.
    await archiveConversation(ctx, sessionId).catch((error: unknown) => (hasBegun ? Promise.reject(error) : undefined))
    return lines.join('\n')
  })
}

async function removeWork(wiring: BranchWiring, goal: OnBranch): Promise<string[]> {
  const words = BRANCH_WORDS[personLanguage()]
  const name = branchNameOf(goal.branch.id)
  const commit = goal.branch.bytes === undefined ? goal.branch.commit : await publishWork(wiring, goal)
  if (!commit) return []
  const stays = await removeBranch(copyOf(goal.branch), commit)
  return [...(stays ? [words.branchKept(name)] : []), words.wayBack(name, commit)]
}

import { unbindThread } from './binding.ts'
import { readActive, setActive } from './goal.ts'
import { readRegisteredGoal } from './registry.ts'
import type { Pair, Project } from './types.ts'

/** Stops the goal, and frees every conversation from it. Its files stay. Safe to repeat after being cut at any point. */
export async function endGoal(project: Project, pair: Pair, threadId: string): Promise<void> {
  const { goalId } = pair
  if (await readActive(project, goalId)) await setActive(project, goalId, false)
  const threads = (await readRegisteredGoal(project.cwd, goalId))?.threads ?? []
  for (const other of threads.filter((thread) => thread.threadId !== threadId)) {
    await unbindThread(project, { goalId, agentId: other.agentId }, other.threadId)
  }
  // Last: while this binding stands, the Driver sees that the ending is unfinished.
  await unbindThread(project, pair, threadId)
}

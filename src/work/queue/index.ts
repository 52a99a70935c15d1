// The queue of goals. While it is empty, nothing more of it is loaded; while goals wait, it acts only when one changes.
import { hasCopy } from '../../goal/goal.ts'
import { tasksFolder } from '../../goal/paths.ts'
import type { Goals } from '../../goal/service.ts'
import { routeFirstRequests } from '../../platform/host/conversations.ts'
import { addStepNotices, type Notice } from '../../platform/host/loop/activity.ts'
import { whenBooted } from '../../platform/host/profile.ts'
import { guarded, unloadSignal } from '../../platform/host/row.ts'
import { namesIn } from '../../platform/system/files.ts'
import { branchNameOf } from '../../wire/branches/branch.ts'
import type { QueueWiring, Runner } from './runner.ts'

export interface Queue {
  /** Looks again, as after another process has added a goal. */
  review(): void
}

export function addQueue(wiring: Omit<QueueWiring, 'signal'>): Queue {
  const { ctx, goals } = wiring
  const signal = unloadSignal(ctx)
  let runner: Promise<Runner> | undefined
  const review = guarded('Running the queue', async () => {
    runner ??= whenBooted(ctx).then(async () => new (await import('./runner.ts')).Runner({ ...wiring, signal }))
    ;(await runner).review()
  })
  const seen = new Map<string, string>()
  ctx.effect(() =>
    goals.onChange(({ sessionId, queue, state, branch }) => {
      const news = `${state.reason} ${branch?.isPending}`
      if (!queue || seen.get(sessionId) === news) return
      seen.set(sessionId, news)
      review()
    }),
  )
  // Not sooner: until this DSH is announced, a terminal adds goals without telling it.
  guarded('Running the queue', () => whenBooted(ctx).then(() => namesIn(tasksFolder()).length > 0 && review()))()
  routeFirstRequests(ctx, ({ id }) => goals.keeperOf(id)?.goals[0]?.queue?.access.route)
  addStepNotices(ctx, async ({ agent }, entering) =>
    noticeOfCopy(
      goals,
      agent.id,
      entering.map(({ id }) => id),
    ),
  )
  return { review }
}

const COPY_IS_GONE: Notice = {
  summary: "The goal's copy is removed",
  text: "This conversation's folder was a copy, and has been removed, so no tool can work there. Answer from what you know. For further work, the person can type /loopx-queue and a task.",
}

function noticeOfCopy(goals: Goals, sessionId: string, entering: readonly string[]): Notice | undefined {
  const goal = goals.keeperOf(sessionId)?.goals[0]
  if (goal?.branch && goal.phase !== 'queued' && !hasCopy(goal) && entering.length > 0) return COPY_IS_GONE
  if (!hasCopy(goal) || !entering.includes(goal.words[0]?.messageId ?? '')) return undefined
  const branch = branchNameOf(goal.branch.id)
  const place =
    goal.folder === goal.project
      ? ''
      : ` The task was given in ${JSON.stringify(goal.folder)}, and its paths start there.`
  return {
    summary: `Works on ${branch}`,
    text: `This folder is your own copy of the repository, on the branch ${branch}. Work only here, stay on that branch, and push nothing. You may commit; what is uncommitted at the end is committed for you.${place}`,
  }
}

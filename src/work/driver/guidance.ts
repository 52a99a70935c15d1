// Leads the model to `loopx-goal` in the turns that the person starts. LoopX's skill is left as it is.
import type { Goal } from '../../goal/fold.ts'
import type { Goals } from '../../goal/service.ts'
import { addStepNotices, type Notice } from '../../platform/host/loop/activity.ts'
import { invokesSkill, isTyped } from '../../platform/host/loop/messages.ts'
import type { Context } from '../../platform/host/types.ts'
import { allowsShortWay } from '../../platform/loopx/differences.ts'
import { isShortWay } from '../../platform/loopx/short-way.ts'
import type { History } from '../../turns/history.ts'

const INSTEAD =
  "In this DSH, goals are run with `loopx-goal`, in place of the loopx skill's steps: run no `loopx` command."
const AMEND = '`add --todo TEXT`, `reword --todo N --text TEXT` and `drop --todo N --reason TEXT`'

const START: Notice = {
  summary: 'How to start a goal',
  text: `${INSTEAD} Take at most a quick look at the project, plan, run this once, and end your turn without doing the todos:

loopx-goal start --objective 'the task, as it was given' --todo 'first step' --todo 'next step' --check 'the test command'

Each todo then gets an automatic turn of its own, so make it a real piece of work with its own checking: a small task needs one to three, and no todo only to look or to verify. Give --check only if the project has a test or build command that must pass at the end; it cannot be changed later. If the person gave no task, run \`loopx-goal show\` instead.`,
}

const AMENDMENT: Notice = {
  summary: 'How to amend the goal',
  text: `${INSTEAD} This conversation's goal is under way, and this message amends it. \`loopx-goal show\` lists its todos; change them with ${AMEND}. Then end your turn: the goal goes on by itself.`,
}

const WHILE_UNDER_WAY: Notice = {
  summary: 'A goal is under way',
  text: `A goal is under way, and goes on by itself after this turn. If this message changes it, use \`loopx-goal\` with ${AMEND}. If the person wants it stopped or given up, run \`loopx-goal pause\`.`,
}

const WHILE_ASKING: Notice = {
  summary: 'The goal waits for an answer',
  text: `The goal waits for the person's answer to a question (\`loopx-goal show\` gives it). If this message answers it, run \`loopx-goal answer --text 'their answer'\`. If it changes the plan, use ${AMEND}. Then end your turn: the goal goes on by itself.`,
}

/** The timeline's codes that say whether a question is open. A chat or a Stop says nothing of that. */
const OF_THE_GOAL_ITSELF = [
  'turn',
  'answered',
  'needs_gate',
  'waiting_quota',
  'waiting_schedule',
  'running_check',
  'budget_limit',
]

/** It goes by the goal's record: the person's message does not wait for LoopX. */
export function addGuidance(ctx: Context, goals: Goals, offersShortWay: boolean): void {
  /** For each conversation, the last invocation that the model was guided on. */
  const guided = new WeakMap<History, number>()

  function justLoadedSkill(history: History): boolean {
    const { invoked, open } = history
    if (!invoked || invoked.typed || guided.get(history) === invoked.seq) return false
    guided.set(history, invoked.seq)
    return invoked.seq > (open?.start.seq ?? 0)
  }

  addStepNotices(ctx, async ({ agent }, entering) => {
    const keeper = goals.keeperOf(agent.id)
    if (!keeper) return undefined
    const invoked =
      justLoadedSkill(keeper.conversation.history) || entering.some(({ source }) => invokesSkill(source, 'loopx'))
    if (!invoked && !entering.some(({ source }) => isTyped(source))) return undefined
    if (keeper.goal?.phase === 'active') return noticeUnderWay(keeper.goal, invoked)
    return invoked && offersShortWay && allowsShortWay((await goals.runtime.versions()).loopx) ? START : undefined
  })
}

function noticeUnderWay({ loopx, timeline }: Goal, invoked: boolean): Notice | undefined {
  if (!loopx || !isShortWay(loopx)) return undefined
  if (timeline.findLast(({ code }) => OF_THE_GOAL_ITSELF.includes(code))?.code === 'needs_gate') return WHILE_ASKING
  return invoked ? AMENDMENT : WHILE_UNDER_WAY
}

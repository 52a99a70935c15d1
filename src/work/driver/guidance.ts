// Leads the model to `loopx-goal` in the turns that the person starts. LoopX's skill is left as it is.

import { join } from 'node:path'
import { type Goal, isUnderWay, waitsForFolder } from '../../goal/goal.ts'
import { askingOf, idsOf } from '../../goal/record.ts'
import type { Goals } from '../../goal/service.ts'
import { addStepNotices, type Notice } from '../../platform/host/loop/activity.ts'
import { rootIdOf } from '../../platform/host/loop/agents.ts'
import { invokesSkill, isTyped } from '../../platform/host/loop/messages.ts'
import { refuseMoves } from '../../platform/host/loop/tool-calls.ts'
import { addShellVariables, writesOnlyItsFolder } from '../../platform/host/shell.ts'
import type { Context } from '../../platform/host/types.ts'
import { bellOf } from '../../platform/loopx/bell.ts'
import { allowsShortWay } from '../../platform/loopx/differences.ts'
import { isShortWay } from '../../platform/loopx/short-way.ts'
import { packageFile } from '../../platform/runtime/paths.ts'
import type { Env } from '../../platform/system/environment.ts'
import type { History } from '../../turns/history.ts'
import { loopxFolderOf } from './bell.ts'

const INSTEAD =
  "In this DSH, goals are run with `loopx-goal`, in place of the loopx skill's steps: run no `loopx` command."
const AMEND = '`add --todo TEXT`, `reword --todo N --text TEXT` and `drop --todo N --reason TEXT`'

const PROPOSE_CHECK =
  "Give as --check the project's own command that runs its tests, or will once they are written. It cannot be changed later, so leave it out only if no test can apply."

/** `needsCheck`: the person has neither set one nor switched it off. */
const startNotice = (needsCheck: boolean): Notice => ({
  summary: 'How to start a goal',
  text: `${INSTEAD} Take at most a quick look at the project, plan, run this once, and end your turn without doing the todos:

loopx-goal start --objective 'the task, as it was given' --todo 'first step' --todo 'next step'${needsCheck ? " --check 'the test command'" : ''}

Each todo then gets an automatic turn of its own, so make it a real piece of work with its own checking: a small task needs one to three, and no todo only to look or to verify. Cover every part of the task. If one todo needs the person's decision, \`loopx-goal ask --todo N --question TEXT\` holds it alone. ${needsCheck ? `${PROPOSE_CHECK} ` : ''}If the person gave no task, run \`loopx-goal show\` instead.`,
})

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
  text: `The goal waits for the person's answer to a question (\`loopx-goal show\` gives it). If this message answers it, run \`loopx-goal answer --text 'their answer' --decision approve\`, with \`decline\` if they said no. If it changes the plan, use ${AMEND}. Then end your turn: the goal goes on by itself.`,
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
    if (keeper.goal?.phase === 'active' && keeper.goal.loopx) return noticeUnderWay(keeper.goal, invoked)
    if (!invoked || !offersShortWay || !allowsShortWay((await goals.runtime.versions()).loopx)) return undefined
    return startNotice(!isUnderWay(keeper.goal) || !keeper.goal?.check)
  })
}

function noticeUnderWay(goal: Goal, invoked: boolean): Notice | undefined {
  const { loopx, timeline } = goal
  if (!loopx || !isShortWay(loopx)) return undefined
  if (askingOf(goal)) return WHILE_ASKING
  if (timeline.findLast(({ code }) => OF_THE_GOAL_ITSELF.includes(code))?.code === 'needs_gate') return WHILE_ASKING
  return invoked ? AMENDMENT : WHILE_UNDER_WAY
}

// What the model's shell is told, so that `loopx-goal` and package managers work in the default sandbox.

const VARIABLES = {
  DSH_LOOPX_PROJECT: "The folder that holds this conversation's goal.",
  DSH_LOOPX_GOAL: "The id of this conversation's goal, while it is under way.",
  DSH_LOOPX_BELL: 'The file with which `loopx-goal` calls the plugin.',
  DSH_LOOPX_UNDRIVEN: 'Set where a goal would get no automatic turns.',
  DSH_LOOPX_WROTE_AT: 'When the person last wrote in this turn, or 0.',
  DSH_LOOPX_CACHES: "A writable folder for package managers' caches, while the home is not writable.",
}

const STAY =
  'A goal works, is checked and is recorded in one folder, so it cannot move. Use `cd` within a command, or a full path.'

export function prepareModelShell(ctx: Context, goals: Goals): void {
  addShellVariables(ctx, VARIABLES, (agent) => {
    const keeper = goals.keeperOf(rootIdOf(ctx, agent.session))
    // A queued goal's set-up command needs the caches before its first turn.
    if (!keeper?.conversation.history.activated && !keeper?.goal?.queue) return { DSH_LOOPX_UNDRIVEN: '1' }
    const { conversation, goal } = keeper
    const caches = join(conversation.cwd, '.loopx', 'caches')
    return {
      DSH_LOOPX_PROJECT: loopxFolderOf(keeper),
      DSH_LOOPX_BELL: bellOf(loopxFolderOf(keeper), conversation.id),
      DSH_LOOPX_GOAL: goal && isUnderWay(goal) ? idsOf(goal).goalId : undefined,
      DSH_LOOPX_UNDRIVEN: conversation.id === agent.id && !waitsForFolder(goal) ? undefined : '1',
      DSH_LOOPX_WROTE_AT: String(wroteInThisTurnAt(conversation.history)),
      DSH_LOOPX_CACHES: writesOnlyItsFolder(ctx, agent) ? caches : undefined,
    }
  })
  refuseMoves(ctx, ({ id }) => (goals.keeperOf(id)?.inUnattendedTurn ? STAY : undefined))
  if (process.platform !== 'win32') ctx.effect(() => addBashStartUp(process.env))
}

/** `loopx-goal answer` takes no answer to a question that is newer than this. */
function wroteInThisTurnAt({ said, open }: History): number {
  const last = said.at(-1)
  return open && last && last.seq > open.start.seq ? last.time : 0
}

/** DSH lets a plugin set only `DSH_*` variables, so a script that bash reads at its start sets the others from them. */
export function addBashStartUp(env: Env): () => void {
  const former = env.BASH_ENV
  // Bash expands this value.
  const ours = packageFile('shell', 'caches.sh').replace(/[$`\\]/g, '\\$&')
  // A DSH that another DSH's shell started has inherited it.
  if (former?.endsWith(join('shell', 'caches.sh'))) return () => undefined
  Object.assign(env, { BASH_ENV: ours }, former && { LOOPX_FORMER_BASH_ENV: former })
  return () => {
    delete env.BASH_ENV
    delete env.LOOPX_FORMER_BASH_ENV
    if (former) env.BASH_ENV = former
  }
}

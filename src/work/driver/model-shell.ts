// What the model's shell is told, so that `loopx-goal` and package managers work in the default sandbox.
import { join } from 'node:path'
import { isUnderWay } from '../../goal/fold.ts'
import { idsOf } from '../../goal/record.ts'
import type { Goals } from '../../goal/service.ts'
import { rootIdOf } from '../../platform/host/loop/agents.ts'
import { refuseMoves } from '../../platform/host/loop/tool-calls.ts'
import { addShellVariables, writesOnlyItsFolder } from '../../platform/host/shell.ts'
import type { Context } from '../../platform/host/types.ts'
import { packageFile } from '../../platform/runtime/paths.ts'
import type { Env } from '../../platform/system/environment.ts'

const VARIABLES = {
  DSH_LOOPX_PROJECT: "The folder that holds this conversation's goal.",
  DSH_LOOPX_GOAL: "The id of this conversation's goal, while it is under way.",
  DSH_LOOPX_UNDRIVEN: 'Set where a goal would get no automatic turns.',
  DSH_LOOPX_CACHES: "A writable folder for package managers' caches, while the home is not writable.",
}

const STAY =
  'A goal works, is checked and is recorded in one folder, so it cannot move. Use `cd` within a command, or a full path.'

export function prepareModelShell(ctx: Context, goals: Goals): void {
  addShellVariables(ctx, VARIABLES, (agent) => {
    const keeper = goals.keeperOf(rootIdOf(ctx, agent.session))
    if (!keeper?.conversation.history.activated) return { DSH_LOOPX_UNDRIVEN: '1' }
    const { conversation, reader, goal } = keeper
    const caches = join(conversation.cwd, '.loopx', 'caches')
    return {
      DSH_LOOPX_PROJECT: conversation.history.root ?? reader.project.cwd,
      DSH_LOOPX_GOAL: goal && isUnderWay(goal) ? idsOf(goal).goalId : undefined,
      DSH_LOOPX_UNDRIVEN: conversation.id === agent.id ? undefined : '1',
      DSH_LOOPX_CACHES: writesOnlyItsFolder(ctx, agent) ? caches : undefined,
    }
  })
  refuseMoves(ctx, ({ id }) => (goals.keeperOf(id)?.inGoalTurn ? STAY : undefined))
  if (process.platform !== 'win32') ctx.effect(() => addBashStartUp(process.env))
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

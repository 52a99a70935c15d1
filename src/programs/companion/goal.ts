// Where `loopx-goal` finds itself: which conversation runs it, in which project, with which LoopX.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { helperStalled, jsonOf, type Pair, type Project, run } from '../../platform/loopx/ask.ts'
import { allowsShortWay, SHORT_WAY_FROM } from '../../platform/loopx/differences.ts'
import { resolveBinding } from '../../platform/loopx/goal.ts'
import { labelOf, type Plan, readPlan, type Todo } from '../../platform/loopx/plan.ts'
import { goalsBinding, hasRegistry, REGISTRY, readRegisteredGoal } from '../../platform/loopx/registry.ts'
import { isSameGoal, isShortWay, SHORT_WAY_AGENT } from '../../platform/loopx/short-way.ts'
import { launchFromShell } from '../../platform/runtime/launcher.ts'
import { readReceipt } from '../../platform/runtime/receipt.ts'
import { type Env, homeDir } from '../../platform/system/environment.ts'
import { clip } from '../../wire/text.ts'

export interface Shell {
  runtimeFolder: string
  cwd: string
  env: Env
  platform: NodeJS.Platform
}

export async function openProject(shell: Shell): Promise<Project> {
  const { runtimeFolder: root, env, platform } = shell
  const receipt = readReceipt(root)
  if (!receipt) throw new Refusal('LoopX is not installed. Ask the person to type /loopx-init.')
  const { python, loopx } = receipt
  if (!allowsShortWay(loopx.version)) {
    throw new Refusal(`it needs LoopX ${SHORT_WAY_FROM}, and this is ${loopx.version}. Follow the loopx skill instead.`)
  }
  const cwd = projectFolderOf(shell)
  // LoopX refuses to record work in a repository with no plain `origin`, but not in a folder that is none.
  const withoutGit = { ...env, GIT_DIR: join(cwd, '.loopx', 'no-repository') }
  const install = { root, python: python.path, env: withoutGit, withoutPipes: platform === 'win32' }
  return {
    cwd,
    runtime: {
      loopx: (args, options) => launchFromShell(install, args, options),
      versions: async () => ({ python: python.version, loopx: loopx.version }),
    },
  }
}

export const projectFolderOf = ({ cwd, env }: Shell): string => env.DSH_LOOPX_PROJECT ?? nearestProject(cwd, env) ?? cwd

/** LoopX's own folder in the home has the same name as a project's. */
function nearestProject(folder: string, env: Env): string | undefined {
  if (folder !== homeDir(env) && existsSync(join(folder, REGISTRY))) return folder
  return dirname(folder) === folder ? undefined : nearestProject(dirname(folder), env)
}

export function threadOf({ DSH_SESSION_ID }: Env): string {
  if (DSH_SESSION_ID) return DSH_SESSION_ID
  throw new Refusal('this shell belongs to no DSH conversation. In a terminal, name the goal with --goal ID.')
}

/** The goal that a verb acts on, as it stood when the command began. */
export interface Goal {
  project: Project
  pair: Pair
  plan: Plan
}

export async function boundGoal(project: Project, env: Env): Promise<Pair | undefined> {
  const threadId = threadOf(env)
  if (!(await hasRegistry(project.cwd))) return undefined
  const binding = await resolveBinding(project, threadId)
  if (binding.status === 'ambiguous') {
    throw new Refusal(
      'this conversation is bound to several goals. Unbind all but one with `loopx unbind-agent-thread`.',
    )
  }
  return binding.status === 'bound' ? { goalId: binding.goalId, agentId: binding.agentId } : undefined
}

/** The goal that `--goal` names, which saves asking LoopX, or else this conversation's. */
export async function findGoal(project: Project, env: Env, goalId: string | undefined): Promise<Pair> {
  if (goalId === undefined) {
    const bound = await boundGoal(project, env)
    if (bound) return bound
    throw new Refusal('this conversation has no goal. The person starts one by typing /loopx and a task.')
  }
  // It may have been set up again under another id since the turn's text named it.
  const bound = await goalsBinding(project.cwd, env.DSH_SESSION_ID ?? '')
  const registered = await readRegisteredGoal(project.cwd, bound.find((id) => isSameGoal(id, goalId)) ?? goalId)
  if (registered) return { goalId: registered.id, agentId: registered.threads.at(-1)?.agentId ?? SHORT_WAY_AGENT }
  throw new Refusal(`${project.cwd} has no goal ${goalId}. If you moved or stashed its .loopx folder, put that back.`)
}

export async function openGoal(project: Project, pair: Pair): Promise<Goal> {
  if (!isShortWay(pair)) throw setUpInLoopxsWay(pair)
  return { project, pair, plan: await readPlan(project, pair.goalId) }
}

export function setUpInLoopxsWay({ goalId }: Pair): Refusal {
  const cure = 'Go on with `loopx` as its skill says, or ask the person to end it with /loopx-cancel.'
  return new Refusal(`this conversation's goal, ${goalId}, was set up with LoopX's own commands. ${cure}`)
}

export function findTodo({ plan }: Goal, label: string): Todo {
  const todo = plan.todos.find((each) => labelOf(each) === label || each.id === label)
  if (todo) return todo
  throw new Refusal(`there is no todo ${label}. Give its number; \`loopx-goal show\` lists them.`)
}

// The one way in which `loopx-goal` asks LoopX to change something, and the refusal with which a verb gives up.

/** Says to the model, in plain words, why nothing more was done and what to do. */
export class Refusal extends Error {
  static readonly RUN_AGAIN = 'The same command is safe to run again. If it fails twice, tell the person what it said.'
}

const MAX_ERROR_CHARS = 300

/** LoopX's reply, whatever it says. Its words are the model's to read, unlike in the plugin's own calls. */
export type Reply = Record<string, unknown>

export async function attempt(project: Project, args: readonly string[]): Promise<Reply> {
  const once = async (): Promise<Reply> => {
    const result = await run(project, args)
    return jsonOf(result) ?? { ok: false, error: result.stderr.trim().split('\n').at(-1) }
  }
  const reply = await once()
  return helperStalled(reply) ? once() : reply
}

/** `purpose` completes "LoopX refused to ...". */
export async function change(project: Project, purpose: string, args: readonly string[]): Promise<Reply> {
  const reply = await attempt(project, args)
  if (reply.ok !== true) throw refusalOf(purpose, reply)
  return reply
}

export function refusalOf(purpose: string, reply: Reply): Refusal {
  return new Refusal(`LoopX refused to ${purpose}: ${wordsOf(reply)} ${Refusal.RUN_AGAIN}`)
}

function wordsOf({ error, reason }: Reply): string {
  return `${clip(String(error ?? reason ?? 'it gave no reason'), MAX_ERROR_CHARS).replace(/\.$/, '')}.`
}

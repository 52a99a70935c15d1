// What LoopX's registry says and its CLI does not. The file is the project's, so it is untrusted and only read.
import { access } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { parseJson } from '../system/files.ts'
import { registryPayload } from './differences.ts'
import { readProjectFile } from './untrusted-file.ts'

export const REGISTRY = join('.loopx', 'registry.json')
export const HOST_SURFACE = 'deepseek-harness-native'

const ThreadBinding = z.object({ thread_id: z.string(), host_surface: z.string(), agent_id: z.string() })
const Goal = z.object({
  id: z.string(),
  state_file: z.string(),
  coordination: z
    .object({ thread_agent_bindings: z.array(ThreadBinding) })
    .optional()
    .catch(undefined),
})
const Registry = z.preprocess(registryPayload, z.object({ goals: z.array(Goal.nullable().catch(null)) }))

interface RegisteredGoal {
  id: string
  stateFile: string
  /** The DSH conversations that are bound to it. */
  threads: { threadId: string; agentId: string }[]
}

export function parseRegistry(text: string): RegisteredGoal[] {
  const goals = parseJson(Registry, text.trim())?.goals.filter((goal) => goal !== null) ?? []
  return goals.map(({ id, state_file, coordination }) => ({
    id,
    stateFile: state_file,
    threads: (coordination?.thread_agent_bindings ?? [])
      .filter(({ host_surface }) => host_surface === HOST_SURFACE)
      .map(({ thread_id, agent_id }) => ({ threadId: thread_id, agentId: agent_id })),
  }))
}

export async function readRegisteredGoal(cwd: string, goalId: string): Promise<RegisteredGoal | undefined> {
  return parseRegistry(await readProjectFile(cwd, REGISTRY)).find(({ id }) => id === goalId)
}

export function hasRegistry(cwd: string): Promise<boolean> {
  return access(join(cwd, REGISTRY)).then(
    () => true,
    () => false,
  )
}

// A goal's objective and its archived todos, which LoopX's CLI does not list: they stand only in the goal's state file.

const ARCHIVE = /^## Completed Work Archive\r?$([\s\S]*?)(?=^## |$(?![\s\S]))/m
const ARCHIVED_TODO = /^- \[x\] (?:\[P\d\] )?(.*?)\r?\n +<!-- loopx:todo (.*) -->/gm

/** The fields are LoopX's own, as `todo list` names them. */
type ArchivedTodo = Record<string, string>

export async function readStateFile(
  cwd: string,
  goalId: string,
): Promise<{ objective: string; archived: ArchivedTodo[] }> {
  const goal = await readRegisteredGoal(cwd, goalId)
  const text = goal ? await readProjectFile(cwd, goal.stateFile) : ''
  const objective = parseJson(z.string(), /^objective: (".*")/m.exec(text)?.[1]) ?? ''
  const archived = [...(ARCHIVE.exec(text)?.[1] ?? '').matchAll(ARCHIVED_TODO)].map(([, title = '', fields = '']) => ({
    role: 'agent',
    ...Object.fromEntries(new URLSearchParams(fields.replaceAll(' ', '&'))),
    title,
  }))
  return { objective, archived }
}

// A goal's objective and its archived todos, which LoopX's CLI does not list: they stand only in the goal's state file.
import { z } from 'zod'
import { parseJson } from '../system/files.ts'
import { readRegisteredGoal } from './registry.ts'
import { readProjectFile } from './untrusted-file.ts'

const ARCHIVE = /^## Completed Work Archive\r?$([\s\S]*?)(?=^## |$(?![\s\S]))/m
const ARCHIVED_TODO = /^- \[x\] (?:\[P\d\] )?(.*?)\r?\n +<!-- loopx:todo (.*) -->/gm

/** The fields are LoopX's own, as `todo list` names them. */
export type ArchivedTodo = Record<string, string>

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

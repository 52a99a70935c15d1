import type { Agent, Context, MessageSource } from '../types.ts'

interface Skills {
  get(name: string, lookup: { cwd: string | undefined; scope: unknown; signal: AbortSignal }): Promise<unknown>
}

/** Whether DSH has yet to list this skill for the agent. False in a profile with no skills, where it never will. */
export async function isUnlisted(ctx: Context, name: string, agent: Agent, signal: AbortSignal): Promise<boolean> {
  const skills = ctx.get('skills') as Skills | undefined
  return !!skills && !(await skills.get(name, { cwd: agent.session.header.cwd, scope: agent, signal }))
}

/** Whether this message is DSH's answer to a typed `/name`. */
export function invokesSkill(source: MessageSource, name: string): boolean {
  return source.kind === 'skill-invocation' && source.form === 'instructions' && source.name === name
}

import pTimeout from 'p-timeout'
import { z } from 'zod'
import { parseObject } from '../../../wire/text.ts'
import { parseJson } from '../../system/files.ts'
import type { Agent, ContentBlock, Context } from '../types.ts'

/** Lets each tool call wait for `prepare`. Its failure, like a Stop, only ends the wait. */
export function beforeToolCalls(ctx: Context, prepare: (agent: Agent, tool: string) => Promise<unknown>): void {
  async function wait({ agent, name, signal }: Call, next: () => Promise<unknown>): Promise<unknown> {
    if (agent)
      await pTimeout(prepare(agent, name), { milliseconds: Number.POSITIVE_INFINITY, signal }).catch(() => undefined)
    return next()
  }
  ctx.on('tools/pre-execute', wait, { prepend: true })
}

interface Call {
  agent?: Agent
  name: string
  signal: AbortSignal
  arguments?: { cd?: unknown }
}

/** Refuses the tools that move a conversation to another folder, wherever `refusalFor` gives the model a reason. */
export function refuseMoves(ctx: Context, refusalFor: (agent: Agent) => string | undefined): void {
  ctx.on('tools/pre-execute', async ({ agent, name, arguments: args }: Call, next: () => Promise<unknown>) => {
    const moves = name === 'working_directory' ? Boolean(args?.cd) : /^(enter|exit)_worktree$/.test(name)
    const reason = agent && moves ? refusalFor(agent) : undefined
    return reason ? { kind: 'deny', reason } : next()
  })
}

// What a finished tool call says about the model's behaviour.

export interface FinishedCall {
  name: string
  args: string
  ok: boolean
  result: readonly ContentBlock[]
}

/** What was asked for, without the `description` that the model words anew each time. */
export function actionOf({ name, args }: FinishedCall): string {
  const fields = parseObject(args)
  delete fields?.description
  return `${name} ${fields ? JSON.stringify(Object.entries(fields).sort()) : args}`
}

export const resultOf = ({ result }: FinishedCall): string => textIn(result)

function textIn(blocks: readonly ContentBlock[]): string {
  return blocks.map(({ text, content }) => text ?? textIn(Array.isArray(content) ? content : [])).join('\n')
}

/** It looks at a job or waits for one, so an unchanged result is to be expected. */
export function isPoll({ name, args }: FinishedCall): boolean {
  return (
    ['job_output', 'job_list', 'list_agents', 'wait_agent'].includes(name) ||
    /(\b|\\n)(sleep|Start-Sleep)( -\w+)? [\d$]/.test(args)
  )
}

export function writesFile({ name, ok }: FinishedCall): boolean {
  return ok && ['write', 'edit', 'apply_patch'].includes(name)
}

export function onlyReads(name: string): boolean {
  return (
    ['read', 'read_image', 'grep', 'glob', 'skill', 'web_search', 'web_fetch'].includes(name) || asksThePerson(name)
  )
}

/** Whether a call of this tool waits for the person to answer. */
export function asksThePerson(tool: string): boolean {
  return tool === 'ask_user_question' || tool === 'exit_plan_mode'
}

const Answers = z.object({
  answers: z.array(z.object({ selected: z.array(z.string()), custom: z.string().default('') })),
})

/** What the person chose or wrote, if this is the result of a question to them. */
export function personsAnswerIn(tool: string, result: readonly ContentBlock[]): string | undefined {
  const answers = tool === 'ask_user_question' ? parseJson(Answers, textIn(result))?.answers : undefined
  return answers?.flatMap(({ selected, custom }) => [...selected, custom].filter(Boolean)).join('; ')
}

/** The skill that a tool call loads, if it loads one. */
export function skillLoadedBy({ name, args }: { name: string; args: string }): string | undefined {
  const skill = name === 'skill' && parseObject(args)?.name
  return typeof skill === 'string' ? skill : undefined
}

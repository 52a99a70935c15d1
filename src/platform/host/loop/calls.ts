// What a finished tool call says about the model's behaviour.
import type { ContentBlock } from '../types.ts'

export interface FinishedCall {
  name: string
  args: string
  ok: boolean
  result: readonly ContentBlock[]
}

/** What was asked for, without the `description` that the model words anew each time. */
export function actionOf({ name, args }: FinishedCall): string {
  try {
    const { description: _, ...rest } = JSON.parse(args)
    return `${name} ${JSON.stringify(Object.entries(rest).sort())}`
  } catch {
    return `${name} ${args}`
  }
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

// Approvals and questions, for which DSH itself would wait for ever.
import pTimeout from 'p-timeout'
import { z } from 'zod'
import { parseJson } from '../../system/files.ts'
import { guarded } from '../row.ts'
import type { Agent, Context } from '../types.ts'
import { asksThePerson } from './tool-calls.ts'

export interface Asked {
  kind: 'approval' | 'question'
  text: string
}

export interface Patience {
  /** How long a request of this agent's may wait. 0 is for ever. */
  limitMs(agent: Agent): number
  ranOut(agent: Agent, asked: Asked): unknown
  /** What the model reads in place of an answer to its question. */
  noAnswer: string
}

interface Waiting {
  agent?: Agent
  signal?: AbortSignal | undefined
}

type Approval = Waiting & { toolName: string; reason?: string }

interface Question extends Waiting {
  name: string
  arguments?: { questions?: { question?: string }[] | undefined } | undefined
}

export function limitWaits(ctx: Context, { limitMs, ranOut, noAnswer }: Patience): void {
  /** Aborting the request's signal takes its card off the page. */
  async function wait<T>(request: Waiting, next: () => Promise<T>, asked: () => Asked, instead: T): Promise<T> {
    const { agent, signal } = request
    const milliseconds = agent ? limitMs(agent) : 0
    if (!agent || milliseconds === 0) return next()
    const givenUp = new AbortController()
    request.signal = signal ? AbortSignal.any([signal, givenUp.signal]) : givenUp.signal
    const fallback = (): T => {
      givenUp.abort()
      guarded('Noting an unanswered request', () => ranOut(agent, asked()))()
      return instead
    }
    return pTimeout(next(), { milliseconds, fallback }).finally(() => {
      request.signal = signal
    })
  }

  // "Rejected" would pass for the person's word, and newer hosts would then tell the model to stop.
  function approval(request: Approval, next: () => Promise<string>): Promise<string> {
    const asked = (): Asked => ({ kind: 'approval', text: `${request.toolName}: ${request.reason ?? ''}` })
    return wait(request, next, asked, 'unavailable')
  }
  ctx.on('approval/request', approval, { prepend: true })

  const error = { isError: true, error: { message: noAnswer }, content: [{ type: 'text', text: noAnswer }] }
  const question = (call: Question, next: () => Promise<unknown>): Promise<unknown> =>
    asksThePerson(call.name)
      ? wait(call, next, () => ({ kind: 'question', text: questionsIn(call.arguments) }), error)
      : next()
  ctx.on('tools/execute', question, { prepend: true })
}

function questionsIn(args: Question['arguments']): string {
  return args?.questions?.map(({ question }) => question).join(' ') ?? 'May it leave plan mode?'
}

const Arguments = z.object({
  questions: z.array(z.object({ question: z.string() })).optional(),
  command: z.string().optional(),
})

/** What a logged call was waiting to be told. */
export function askedBy({ name, args }: { name: string; args: string }): string {
  const known = parseJson(Arguments, args)
  return asksThePerson(name) ? questionsIn(known) : `${name}: ${known?.command ?? args}`
}

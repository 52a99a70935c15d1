// The soak's model: the worker, held back so that the goal outlasts the faults, and made to misbehave on demand.
import { bash, GOAL_TURN, goalWorker } from '../harness/goal-worker.ts'
import { type ModelRequest, type Reply, waitFor } from '../harness/index.ts'
import { asksForSummary, inOrder, presentTurn, summaryOf } from '../harness/reading.ts'

const OVERFLOW = { status: 400, body: { error: { message: "This model's maximum context length is 1000 tokens." } } }
const repair = inOrder(bash('rm broken'), { text: 'Repaired.' })

/** Whoever is told this never stops: a subagent, or the agent in a turn that the person typed. */
export const KEEP_BUSY = 'Keep busy'

export class SoakModel {
  /** Replies that the next requests of automatic turns get, in place of the worker's. */
  readonly misdeeds: Reply[] = []
  /** How many todos the worker may do so far. */
  allowed = 0
  contextIsFull = false
  cwd = ''

  readonly #worker: ReturnType<typeof goalWorker>
  #requests = 0

  constructor(todos: number) {
    this.#worker = goalWorker({ todos })
  }

  /** DSH has gone, and with it the request that was held. */
  dropRequest(): void {
    this.#requests += 1
  }

  async answer(request: ModelRequest): Promise<Reply> {
    const number = ++this.#requests
    if (asksForSummary(request)) {
      this.contextIsFull = false
      return summaryOf(this.cwd)
    }
    const { prompt, results } = presentTurn(request.messages)
    if (prompt.includes('the goal is not done')) return repair(request)
    if (prompt.startsWith(KEEP_BUSY)) return bash(`echo ${number}`)
    if (!GOAL_TURN.test(prompt)) return this.#worker(request)
    const todo = results.length > 0 ? 0 : Number(/^\d+\. Step (\d+)$/m.exec(prompt)?.[1] ?? 0)
    const isDropped = (): boolean => number !== this.#requests
    await waitFor(() => isDropped() || this.contextIsFull || this.misdeeds.length > 0 || todo <= this.allowed, {
      timeoutMs: Number.POSITIVE_INFINITY,
    })
    if (isDropped()) return { hang: true }
    return this.contextIsFull ? OVERFLOW : (this.misdeeds.shift() ?? this.#worker(request))
  }
}

import { randomUUID } from 'node:crypto'
import { askAdmission } from '../loopx/admission.ts'
import { resolveBinding } from '../loopx/binding.ts'
import { readTodos } from '../loopx/goal.ts'
import { watchRevision } from '../loopx/revision.ts'
import type { Admission, Binding, Pair, Project } from '../loopx/types.ts'
import type { Runtime } from '../runtime/types.ts'
import { asFailure } from '../shared/failure.ts'
import type { Reason } from '../shared/reasons.ts'
import { type GoalProposer, type GoalTurn, type Hold, handedBackAt, type Subject } from '../turns/proposals.ts'
import { countIdleTurns } from './progress.ts'
import { nextWait, type Waiting } from './schedule.ts'
import { TurnText } from './turn-text.ts'

export interface Limits {
  maxIdleTurns: number
  /** 0 for no cap. */
  maxAutomaticTurns: number
}

const FIRST_RETRY_MS = 5000
const SLOWEST_RETRY_MS = 15 * 60_000

const WAIT_REASONS: Record<Extract<Admission, { run: false }>['why'], Reason> = {
  quota: 'waiting_quota',
  schedule: 'waiting_schedule',
  paused: 'paused',
  done: 'done',
  gate: 'needs_gate',
  attention: 'needs_attention',
}

/** What spares LoopX a question. Losing it changes no decision. */
interface Memo {
  binding?: { revision: string; value: Binding }
  /** The last hold, good until its time, the goal's state or `occasion` changes. */
  held?: { hold: Hold; occasion: string } | undefined
  waiting?: Waiting | undefined
  /** An admitted turn that the model has not taken up. Each new id would leave LoopX one more turn to settle. */
  offer?: { turnId: string; text: string; occasion: string; sent: boolean } | undefined
  texts: TurnText
  faults: number
}

/** Proposes LoopX's next turn, or says why there is none. It only asks: it never binds, spends or completes. */
export class Driver implements GoalProposer {
  readonly #runtime: Runtime
  readonly #limits: Limits
  readonly #memos = new WeakMap<Subject, Memo>()

  constructor(runtime: Runtime, limits: Limits) {
    this.#runtime = runtime
    this.#limits = limits
  }

  async propose(subject: Subject, signal: AbortSignal): Promise<GoalTurn | Hold> {
    const memo = this.#memos.get(subject) ?? { texts: new TurnText(), faults: 0 }
    this.#memos.set(subject, memo)
    const occasion = `${handedBackAt(subject)} ${subject.history.last?.end.seq}`
    if (memo.held?.occasion === occasion && (await stillHolds(memo.held.hold))) return memo.held.hold
    memo.held = undefined
    try {
      const proposal = await this.#ask(subject, memo, { runtime: this.#runtime, cwd: subject.cwd, signal }, signal)
      if ('reason' in proposal) memo.held = { hold: proposal, occasion }
      memo.faults = 0
      return proposal
    } catch (error) {
      signal.throwIfAborted()
      // One fault may pass. A second may be LoopX refusing this turn id.
      if (memo.faults > 0) memo.offer = undefined
      const until = Date.now() + Math.min(FIRST_RETRY_MS * 2 ** memo.faults++, SLOWEST_RETRY_MS)
      return { reason: 'loopx_unavailable', failure: asFailure(error), until, attempt: memo.faults }
    }
  }

  async #ask(subject: Subject, memo: Memo, project: Project, signal: AbortSignal): Promise<GoalTurn | Hold> {
    const { binding, changed: rebound } = await bindingOf(subject, memo, project)
    if (binding.status === 'missing') return { reason: 'no_goal' }
    if (binding.status === 'ambiguous') return { reason: 'binding_ambiguous', changed: rebound }

    // Taken before LoopX is asked, so that a change made meanwhile is seen.
    const { changed: goalChanged } = await watchRevision(subject.cwd, binding.goalId)
    const changed = async (): Promise<boolean> => (await goalChanged()) || rebound()
    const occasion = `${handedBackAt(subject)} ${binding.goalId} ${binding.agentId}`
    const kept = memo.offer?.occasion === occasion ? memo.offer : undefined
    const reusable = kept && (!kept.sent || subject.history.unanswered.includes(kept.text)) ? kept : undefined
    const turnId = reusable?.turnId ?? `dsh-loopx-${randomUUID()}`
    const [admission, todos] = await Promise.all([askAdmission(project, binding, turnId), readTodos(project, binding)])
    const idleTurns = await countIdleTurns(subject, todos, signal)

    if (!admission.run) {
      const { waiting, delayMs } = nextWait(admission, memo.waiting)
      Object.assign(memo, { waiting, offer: undefined })
      const until = delayMs === undefined ? undefined : Date.now() + delayMs
      // A finished goal is left alone until the conversation moves again.
      return { reason: WAIT_REASONS[admission.why], until, ...(admission.why !== 'done' && { changed }) }
    }
    memo.waiting = undefined
    const { maxIdleTurns, maxAutomaticTurns } = this.#limits
    const turns = subject.history.automaticSeqs.filter((seq) => seq > handedBackAt(subject)).length
    if (maxAutomaticTurns > 0 && turns >= maxAutomaticTurns) return { reason: 'turn_limit' }
    if (idleTurns >= maxIdleTurns) return admission.gate ? { reason: 'needs_gate', changed } : { reason: 'no_progress' }

    const text = reusable?.text ?? (await memo.texts.write(project, binding, turnId, occasion))
    const offer = reusable ?? { turnId, text, occasion, sent: false }
    memo.offer = offer
    const confirm = async (stepSignal: AbortSignal): Promise<boolean> => {
      // LoopX answers from its files, so while they are as they were, so is its answer.
      const holds =
        !(await changed()) || (await admits(subject, memo, { ...project, signal: stepSignal }, binding, turnId))
      offer.sent ||= holds
      return holds
    }
    return { text, turnId, confirm, changed }
  }
}

async function bindingOf(
  { id, cwd }: Subject,
  memo: Memo,
  project: Project,
): Promise<{ binding: Binding; changed(): Promise<boolean> }> {
  const { revision, changed } = await watchRevision(cwd)
  if (memo.binding?.revision !== revision) memo.binding = { revision, value: await resolveBinding(project, id) }
  return { binding: memo.binding.value, changed }
}

async function admits(subject: Subject, memo: Memo, project: Project, pair: Pair, turnId: string): Promise<boolean> {
  const { binding } = await bindingOf(subject, memo, project)
  const same = binding.status === 'bound' && binding.goalId === pair.goalId && binding.agentId === pair.agentId
  return same && (await askAdmission(project, pair, turnId)).run
}

async function stillHolds({ until = Number.POSITIVE_INFINITY, changed }: Hold): Promise<boolean> {
  return changed !== undefined && Date.now() < until && !(await changed())
}

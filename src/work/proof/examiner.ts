// Puts one goal's work through the proof and the review. Loaded at its first use.
import type { Baseline, Judgement } from '../../goal/events.ts'
import type { Goal } from '../../goal/goal.ts'
import type { GoalKeeper } from '../../goal/keeper.ts'
import { questionsClosedByAgent, refusalOf } from '../../goal/question.ts'
import { objectionOfBudget } from '../../goal/record.ts'
import type { Goals } from '../../goal/service.ts'
import { isGitFault } from '../../platform/git/git.ts'
import type { Place } from '../../platform/git/series.ts'
import { type Route, routeOf } from '../../platform/host/loop/requests.ts'
import { askModel } from '../../platform/host/loop/side-call.ts'
import type { Sandbox } from '../../platform/host/shell.ts'
import type { Agent, Context } from '../../platform/host/types.ts'
import type { Plan } from '../../platform/loopx/plan.ts'
import { redact, redactAll, redactTextsIn } from '../../platform/runtime/index.ts'
import type { ShowStatus } from '../../turns/proposals.ts'
import { gravestFirst, kindsOnly } from '../../wire/report/finding-words.ts'
import type { CheckResult } from '../../wire/report/report.ts'
import type { Finding, Proof } from '../../wire/report/verdict.ts'
import { CheckRuns, outputFolderOf } from './check-runs.ts'
import { type Files, hasChanged } from './file-findings.ts'
import { findFaults, runAtEnd, runAtStart, type Workspace } from './prove.ts'
import { diffForReview } from './review/diff.ts'
import { review } from './review/index.ts'

export { todosFor } from './review/index.ts'

const REVIEW_TIMEOUT_MS = 10 * 60_000

export interface ProofWiring {
  ctx: Context
  goals: Goals
  checkpoints: {
    /** `enterTurn` takes that turn's first checkpoint, unless it has one. */
    recordingOf(
      keeper: GoalKeeper,
      goalSeq: number,
    ): (Workspace & { enterTurn(place: Place): Promise<unknown> }) | undefined
  }
  sandboxOf(agent: Agent): Sandbox
  settings: {
    maxRepairTurns: number
    checkTimeoutMs: number
    /** True is the goal's own model. */
    review: boolean | { provider?: string | undefined; model: string }
  }
}

export class Examiner {
  readonly #wiring: ProofWiring
  readonly #keeper: GoalKeeper
  readonly #seq: number
  readonly #signal: AbortSignal
  readonly #workspace: Workspace | undefined
  /** Undefined for a goal with no check. */
  readonly #runs: CheckRuns | undefined

  /** Throws `no_sandbox` where the goal has a check and nowhere to run it. */
  constructor(wiring: ProofWiring, keeper: GoalKeeper, goal: Goal, signal: AbortSignal) {
    const { goals, checkpoints, settings } = wiring
    this.#wiring = wiring
    this.#keeper = keeper
    this.#seq = goal.seq
    this.#signal = signal
    this.#workspace = checkpoints.recordingOf(keeper, goal.seq)
    const command = goal.check?.command
    if (!command) return
    const check = { command, folder: goal.folder, timeoutMs: settings.checkTimeoutMs, signal }
    const sandbox = wiring.sandboxOf(keeper.conversation.agent)
    this.#runs = new CheckRuns(check, sandbox, (text) => redact(goals.runtime, text, signal), outputFolderOf(goal))
  }

  /** Records the check's result on the files as the goal found them, unless the person has set another meanwhile. */
  async recordStart(isUntouched: boolean): Promise<void> {
    const runs = this.#runs
    if (!runs) return
    const found = await this.#withFiles((workspace) => runAtStart(runs, workspace, isUntouched))
    this.#signal.throwIfAborted()
    const baseline: Baseline = { ...found, seq: this.#logPlace }
    if (this.#goal.check?.command === runs.check.command)
      this.#keeper.record(this.#goal, { type: 'baseline', ...baseline })
  }

  /** For a goal that was given its set-up command as its check. */
  async setUp(): Promise<CheckResult | undefined> {
    return (await this.#runs?.inProject('setup'))?.result
  }

  /** Undefined without checkpoints. */
  findsChanges(): Promise<boolean | undefined> {
    return this.#withFiles(async (workspace) => {
      const { files } = await runAtEnd(this.#goal, undefined, workspace)
      return files && hasChanged(files, false)
    })
  }

  /** For work that is not finished. */
  async checkOnly(): Promise<Judgement> {
    const { result, commit } = await runAtEnd(this.#goal, this.#runs, this.#workspace)
    return { result, commit, seq: this.#logPlace }
  }

  /** It has no `proof` where the check fails. */
  examine(show: ShowStatus): Promise<Judgement> {
    return this.#withFiles((workspace) => this.#examine(workspace, show))
  }

  /** Damaged checkpoints are mended. If that is not enough the job does without, which a verdict then says. */
  async #withFiles<T>(job: (workspace: Workspace | undefined) => Promise<T>): Promise<T> {
    for (const isMended of [false, true]) {
      try {
        return await job(this.#workspace)
      } catch (error) {
        if (!isGitFault(error)) throw error
        if (!isMended) await this.#workspace?.attempt((series) => series.mend())
      }
    }
    return job(undefined)
  }

  async #examine(workspace: Workspace | undefined, show: ShowStatus): Promise<Judgement> {
    if (this.#runs) show({ reason: 'running_check' })
    const tried = await runAtEnd(this.#goal, this.#runs, workspace)
    const judgement = { result: tried.result, commit: tried.commit, seq: this.#logPlace }
    if (tried.result.outcome === 'failed') return { ...judgement, failures: tried.failures }
    const { calledSeq } = this.#keeper.conversation.history
    const { withOldTests, ...proved } = await findFaults(this.#goal, this.#runs, tried, calledSeq)
    const plan = await this.#finalPlan()
    const reviewed = await this.#review(tried.files, plan, show)
    const closed = plan ? questionsClosedByAgent(this.#goal, plan) : []
    const unanswered = closed.map(({ text }): Finding => ({ kind: 'question_closed', text }))
    const shed: Finding[] = this.#goal.shedTodos > 0 ? [{ kind: 'todo_dropped' }] : []
    const findings = gravestFirst([...proved.findings, ...reviewed.findings, ...unanswered, ...shed])
    const proof = await this.#redacted({ ...reviewed, findings, notes: [...proved.notes, ...reviewed.notes] })
    this.#signal.throwIfAborted()
    return { ...judgement, withOldTests, proof }
  }

  get #goal(): Goal {
    return this.#keeper.goals.find(({ seq }) => seq === this.#seq) as Goal
  }

  get #logPlace(): number {
    return this.#keeper.conversation.history.latest.seq
  }

  async #finalPlan(): Promise<Plan | undefined> {
    // The person's last words may still be with the redactor.
    await this.#wiring.goals.completeRecord(this.#keeper.conversation.id)
    // The check may have cleaned the project.
    await this.#keeper.copier.restore()
    const { loopx } = this.#goal
    return loopx && this.#keeper.reader.plan(loopx)
  }

  async #review(files: Files | undefined, plan: Plan | undefined, show: ShowStatus): Promise<Proof> {
    const { goals, settings } = this.#wiring
    const goal = this.#goal
    const said = [...goal.words.map(({ text }) => text), ...(await this.#saidSinceEnd(goal))]
    return review({
      words: said.length > 0 ? said : [goal.objective ?? ''].filter(Boolean),
      diff: async () =>
        files && diffForReview(files.repository, { before: files.started.commit, after: files.checked.commit }),
      dropped:
        plan?.todos
          .filter(({ state }) => state === 'dropped')
          .map((todo) => ({ ...todo, refusal: refusalOf(goal, plan, todo) })) ?? [],
      obstacle: settings.review ? objectionOfBudget(goal) && 'review_no_budget' : 'review_off',
      redact: (texts) => redactAll(goals.runtime, texts, this.#signal),
      ask: (system, text) => {
        show({ reason: 'reviewing' })
        return this.#ask(system, text)
      },
    })
  }

  /** A follow-up turn may have changed what is wanted. */
  async #saidSinceEnd({ ended, seq }: Goal): Promise<string[]> {
    const { goals, conversation } = this.#keeper
    const until = goals.find((later) => later.seq > seq)?.startedAt ?? Number.POSITIVE_INFINITY
    const said = conversation.history.said.filter(({ time }) => ended && time > ended.at && time < until)
    return (
      (await redactAll(
        this.#wiring.goals.runtime,
        said.map(({ text }) => text),
        this.#signal,
      )) ?? []
    )
  }

  async #ask(system: string, text: string): Promise<string | undefined> {
    const route = this.#reviewersRoute()
    if (!route) return undefined
    const signal = AbortSignal.any([this.#signal, AbortSignal.timeout(REVIEW_TIMEOUT_MS)])
    const reply = await askModel(this.#wiring.ctx, { ...route, system, text, signal }).catch(() => undefined)
    if (reply?.usage) this.#keeper.record(this.#goal, { type: 'spent', ...reply.usage, review: true })
    this.#signal.throwIfAborted()
    return reply?.isWhole ? reply.text : undefined
  }

  #reviewersRoute(): Route | undefined {
    const { ctx, settings } = this.#wiring
    const own = routeOf(ctx, this.#keeper.conversation.agent)
    const { provider = own?.provider, model = own?.model } = typeof settings.review === 'object' ? settings.review : {}
    return provider && model ? { provider, model } : undefined
  }

  /** Without the redactor, the kinds alone remain, and the verdict is the same. */
  async #redacted(proof: Proof): Promise<Proof> {
    const safe = await redactTextsIn(this.#wiring.goals.runtime, proof, ['kind', 'status', 'run'], this.#signal)
    const { findings, notes } = proof
    return (
      safe ?? {
        findings: kindsOnly(findings),
        notes: notes.map(({ kind }) => ({ kind })),
        checklist: [],
      }
    )
  }
}

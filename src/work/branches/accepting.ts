// Accepts a goal on a branch: the branch that it came from moves forward to work that has been proved as it then stands.
import type { Branch } from '../../goal/events.ts'
import { hasCopy } from '../../goal/goal.ts'
import type { GoalKeeper } from '../../goal/keeper.ts'
import { reopen } from '../../goal/life.ts'
import { recordOf } from '../../goal/record.ts'
import { branchHas, fastForward, tipOf } from '../../platform/git/copies/landing.ts'
import { lacksCommit, mergeIntoCopy, unresolvedFiles } from '../../platform/git/copies/merging.ts'
import { personsMessage } from '../../platform/host/conversations.ts'
import { endBackgroundWork } from '../../platform/host/loop/agents.ts'
import { addTodoArgs, changePlan, nextTitles } from '../../platform/loopx/changes.ts'
import { redactAll } from '../../platform/runtime/index.ts'
import { personLanguage } from '../../platform/system/language.ts'
import { sendForPerson } from '../../turns/inbox.ts'
import { branchNameOf } from '../../wire/branches/branch.ts'
import { BRANCH_WORDS, type BranchWords, describeConflicts, shortCommit } from '../../wire/branches/words.ts'
import { Failure } from '../../wire/failure.ts'
import type { Verdict } from '../../wire/report/verdict.ts'
import { WORDS as REPORT_WORDS, verdictOf } from '../../wire/report/words.ts'
import { type BranchWiring, copyOf, dropCopy, noteOnAll, withCopy } from './copies.ts'
import { type OnBranch, publishWork } from './publishing.ts'

const BEST_FIRST: Verdict[] = ['checked', 'unchecked', 'needs_look', 'not_done']
const RESOLVE =
  "The person's newer commits were merged into this folder. Resolve every conflict, keeping what both sides meant, and leave no conflict marker; `git diff` shows them"

type Judged = NonNullable<Branch['unproved']>

export function acceptBranch(wiring: BranchWiring, keeper: GoalKeeper, resolves: boolean): Promise<string> {
  return withCopy(wiring, keeper.goal as OnBranch, () => new Accepting(wiring, keeper).run(resolves))
}

class Accepting {
  readonly #wiring: BranchWiring
  readonly #keeper: GoalKeeper
  readonly #words: BranchWords = BRANCH_WORDS[personLanguage()]

  constructor(wiring: BranchWiring, keeper: GoalKeeper) {
    this.#wiring = wiring
    this.#keeper = keeper
  }

  async run(resolves: boolean): Promise<string> {
    const { refusals } = this.#words
    if (!hasCopy(this.#keeper.goal)) throw new Failure('accept_refused', ...refusals.alreadyMerged)
    const { agent } = this.#keeper.conversation
    this.#refuseIfBusy()
    await endBackgroundWork(this.#wiring.ctx, agent, () => true, 'The goal is being accepted.')
    const from = await this.#target()
    const conflicts = await this.#keeper.conversation.whileIdle(() => this.#catchUp(from, resolves))
    if (conflicts.length > 0) return this.#meetConflicts(conflicts, resolves)
    await this.#proveAgain(from)
    const commit = await publishWork(this.#wiring, this.#goal)
    this.#refuseIfBusy()
    const outcome = await fastForward(copyOf(this.#goal.branch), from)
    const refusal = { moved: refusals.moved(from), busy: refusals.gitBusy(from), files_in_the_way: refusals.inTheWay }
    if (outcome !== 'done') throw new Failure('accept_refused', ...refusal[outcome])
    this.#keeper.decree(this.#goal, { type: 'accepted' })
    await noteOnAll(this.#wiring, this.#goal, { type: 'landed' })
    await dropCopy(this.#wiring, this.#goal)
    return this.#words.accepted(from, shortCommit(commit))
  }

  get #goal(): OnBranch {
    return this.#keeper.goal as OnBranch
  }

  get #judged(): Judged {
    const { verdict, findings } = recordOf(this.#goal, 'here')
    return { verdict, findings: findings.map(({ kind }) => kind) }
  }

  #refuseIfBusy(): void {
    const { agent, ownership } = this.#keeper.conversation
    if (agent.status === 'running' || !this.#goal.ended || ownership.isLost())
      throw new Failure('accept_refused', ...this.#words.refusals.busy)
  }

  async #target(): Promise<string> {
    const { refusals } = this.#words
    const { branch } = this.#goal
    const { from, base, id } = branch
    if (!from || !(await tipOf(copyOf(branch), from)))
      throw new Failure('accept_refused', ...refusals.noTarget(branchNameOf(id)))
    // A fast-forward would bring back what the person has dropped or amended.
    if (await branchHas(copyOf(branch), from, base)) return from
    throw new Failure('accept_refused', ...refusals.rewritten(from, shortCommit(base), branchNameOf(id)))
  }

  /** Takes in what the person has added to either branch, or has changed in the copy. Resolves with any conflicts. */
  async #catchUp(from: string, keepsConflicts: boolean): Promise<string[]> {
    const { branch } = this.#goal
    const copy = copyOf(branch)
    const before = this.#judged
    const noteMerge = (): void => this.#keeper.decree(this.#goal, { type: 'merged', before })
    if ((await publishWork(this.#wiring, this.#goal)) !== branch.commit && !branch.isPending) noteMerge()
    const unresolved = await unresolvedFiles(copy)
    if (unresolved.length > 0) return unresolved
    for (const name of [branchNameOf(branch.id), from]) {
      const commit = await tipOf(copy, name)
      if (!commit || !(await lacksCommit(copy, commit))) continue
      const conflicts = await mergeIntoCopy(copy, { commit, name, keepsConflicts }, noteMerge)
      if (conflicts.length > 0) return conflicts
    }
    return []
  }

  async #meetConflicts(conflicts: readonly string[], resolves: boolean): Promise<string> {
    const files = (await redactAll(this.#wiring.goals.runtime, conflicts)) ?? []
    if (resolves) return this.#letAgentResolve()
    this.#keeper.decree(this.#goal, { type: 'conflicted', files })
    throw new Failure('accept_conflict', describeConflicts(files, this.#words), this.#words.howToResolve)
  }

  /** As one more todo, so that it has the goal's limits and its proof. A goal with no plan is just asked. */
  async #letAgentResolve(): Promise<string> {
    const keeper = this.#keeper
    const { conversation, reader, copier } = keeper
    await copier.restore()
    const pair = this.#goal.loopx
    if (pair) {
      for (const title of nextTitles(pair, await reader.plan(pair), [RESOLVE]))
        await changePlan(reader.project, 'add a todo', addTodoArgs(pair, title))
      reader.suspectChange()
      reopen(keeper)
      conversation.start()
    } else sendForPerson(conversation.agent, personsMessage(crypto.randomUUID(), `${RESOLVE}.`))
    return this.#words.resolving
  }

  /** A verdict that is worse stops the accept once. It then stands as the goal's, for the person to accept or not. */
  async #proveAgain(from: string): Promise<void> {
    const { goals, proof, signal } = this.#wiring
    const before = this.#goal.branch.unproved
    if (!before) return
    // The dependencies may have changed. If that fails, the check says what comes of it.
    await this.#keeper.whileChecking(() => proof.runSetUp(this.#keeper, this.#goal, signal))
    await goals.recheck(this.#goal.sessionId)
    const { refusals } = this.#words
    if (this.#goal.branch.unproved) throw new Failure('accept_refused', ...refusals.notProved)
    if (!isWorse(this.#judged, before)) return
    const verdict = verdictOf(recordOf(this.#goal, 'here'), REPORT_WORDS[this.#words.language])
    throw new Failure('accept_worse', ...refusals.worse(from, verdict))
  }
}

function isWorse(now: Judged, before: Judged): boolean {
  const hasNewFinding = now.findings.some((kind) => !before.findings.includes(kind))
  return hasNewFinding || BEST_FIRST.indexOf(now.verdict) > BEST_FIRST.indexOf(before.verdict)
}

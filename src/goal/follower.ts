// Keeps the present goal's record up with its conversation. It compares the two, so it also mends what a crash cut off.
import { isDeepStrictEqual } from 'node:util'
import { ownEvents } from '../platform/host/loop/facts.ts'
import { type Usage, UsageFold } from '../platform/host/loop/requests.ts'
import { guarded } from '../platform/host/row.ts'
import { readStateFile } from '../platform/loopx/registry.ts'
import { splitObjective } from '../platform/loopx/short-way.ts'
import type { Redact } from '../platform/runtime/index.ts'
import type { Status } from '../turns/proposals.ts'
import { type Happening, type Reason, TRAITS } from '../wire/reasons/table.ts'
import type { Change } from './events.ts'
import { firstTurnSeqOf, type Goal, isUnderWay, waitedForFolderAt, waitsForFolder } from './goal.ts'
import type { GoalKeeper } from './keeper.ts'
import { newGoalId } from './life.ts'
import { taskIn } from './typed/task.ts'

const RETRY_REDACTING_MS = 60_000
/** The gate's last word about another phase or another goal, or no word yet. It is about to give a new one. */
const OUTDATED: Reason[] = [
  'deciding',
  'paused',
  'done',
  'cancelled',
  'no_goal',
  'other_conversation',
  'goal_files_missing',
]

export class Follower {
  readonly #keeper: GoalKeeper
  readonly #redact: Redact
  /** The goals whose requests have been looked for in DSH's log. */
  readonly #counted = new Set<number>()
  #redacting: Promise<void> | undefined
  #redactAgainAt = 0
  #isRecording = false

  constructor(keeper: GoalKeeper, redact: Redact) {
    this.#keeper = keeper
    this.#redact = redact
    const catchUp = guarded("Keeping a goal's record", () => this.catchUp())
    keeper.on('opened', catchUp).on('changed', catchUp)
  }

  /** `isNews`: the gate has spoken, so its state goes in the timeline even if the goal was in it before. */
  catchUp(isNews = false): void {
    const keeper = this.#keeper
    const { goal, conversation } = keeper
    if (!goal || goal.phase === 'queued' || this.#isRecording || conversation.ownership.isLost()) return
    this.#isRecording = true
    try {
      keeper.record(goal, ...this.#missingBirth(goal))
      this.#countLog()
      if (!goal.ended || goal.inFollowUp) keeper.noteRestart(keeper.goal ?? goal)
      if (!goal.ended) keeper.record(goal, ...this.#newFacts(goal), ...this.#newState(goal, isNews))
    } finally {
      this.#isRecording = false
    }
    this.#restoreStop(goal)
    this.#redactTexts()
  }

  /** What happens in a chat after the goal's end, or during its Pause, is not the goal's history. */
  happened(code: Happening): void {
    const { goal, workingGoal } = this.#keeper
    const isTheGoals = workingGoal || ['started', 'answered', 'todo_done'].includes(code)
    // A start that has a cause is a Retry now: the failed turn was to be tried again anyway.
    const cause = code === 'started' && goal?.state.until !== undefined ? goal.state.cause : undefined
    if (isTheGoals && !goal?.ended) this.#keeper.record(goal, { type: 'happened', code, ...(cause && { cause }) })
  }

  /** A Stop between turns is in no log, so the goal keeps a second copy of the journal's. */
  copyStop(): void {
    const { goal, conversation } = this.#keeper
    const seq = conversation.journal.marks.stopSeq
    if (goal && !goal.ended && goal.stopSeq !== seq) this.#keeper.decree(goal, { type: 'stop', seq })
  }

  /** The person has moved the conversation. A move in the goal's own turn would let the model choose what is checked. */
  moved(): void {
    const { goal, conversation, inUnattendedTurn } = this.#keeper
    if (goal && !goal.ended && !inUnattendedTurn && conversation.cwd === goal.project)
      this.#keeper.record(goal, { type: 'moved', folder: conversation.folder })
  }

  spent(usage: Usage): void {
    const { goal } = this.#keeper
    if (goal && !goal.ended && !waitsForFolder(goal)) this.#keeper.record(goal, { type: 'spent', ...usage })
  }

  /** Resolves when the texts that are being redacted are in the record. */
  async settled(): Promise<void> {
    while (this.#redacting) await this.#redacting
  }

  /** A goal of release 0.2.0 does not know its place, and neither does one whose record has lost its beginning. */
  #missingBirth({ project, startedAt, lost, loopx }: Goal): Change[] {
    if (project) return []
    const { cwd, folder, history } = this.#keeper.conversation
    const since = loopx && startedAt ? startedAt : (history.request?.time ?? Date.now())
    const birth = { goalId: newGoalId('', folder), project: cwd, folder, startedAt: since }
    return [...(startedAt || lost ? [] : [{ type: 'lost', count: 1 } as const]), { type: 'born', ...birth }]
  }

  #countLog(): void {
    const { goal, goals, conversation } = this.#keeper
    if (!goal || this.#counted.has(goal.seq)) return
    this.#counted.add(goal.seq)
    const countedSeq = Math.max(...goals.map(({ meteredSeq }) => meteredSeq))
    const until = goal.ended?.at ?? Number.POSITIVE_INFINITY
    const usages = new UsageFold()
    const missed = ownEvents(conversation.agent.session)
      .flatMap((event) => usages.add(event) ?? [])
      .filter(
        ({ seq = 0, time }) =>
          seq > countedSeq && time >= goal.startedAt && time <= until && !waitedForFolderAt(goal, time),
      )
    this.#keeper.record(goal, ...missed.map((usage): Change => ({ type: 'spent', ...usage })))
  }

  #newFacts(goal: Goal): Change[] {
    const keeper = this.#keeper
    const { invoked, open, last, latest } = keeper.conversation.history
    const defaults = keeper.defaults()
    const changes: Change[] = []
    if (defaults && !isDeepStrictEqual(JSON.parse(JSON.stringify(defaults)), goal.defaults))
      changes.push({ type: 'defaults', ...defaults })
    if (invoked && invoked.time > goal.invokedAt) changes.push({ type: 'invoked', time: invoked.time })
    // The turn that set it up may be over by the time that we first see it.
    if (last?.start.seq === firstTurnSeqOf(goal) && goal.turns.length === 0 && invoked)
      changes.push({ type: 'turn', start: last.start, to: last.end.time })
    if (open && keeper.inGoalTurn && keeper.workingGoal && goal.turns.at(-1)?.to !== latest.time)
      changes.push({ type: 'turn', start: open.start, to: latest.time })
    return changes
  }

  #newState({ state, timeline, ...goal }: Goal, isNews: boolean): Change[] {
    const status = this.#ownStatus(goal)
    if (!status) return []
    const { reason, until, cause } = status
    const failure = status.failure?.line
    const isSame =
      reason === state.reason && until === state.until && cause === state.cause && failure === state.failure
    const lastCode = timeline.findLast(({ code }) => code !== 'undone')?.code
    // A turn is one entry, but for the moment at which it gets past an outage.
    const isWork = reason === 'working' || reason === 'setting_up'
    const recovered = lastCode === 'retrying' && this.#keeper.conversation.history.open?.stepped === true
    const isEntry = (isNews || reason !== state.reason) && reason !== lastCode && (!isWork || recovered)
    return [
      ...(isSame ? [] : [{ type: 'state', reason, until, cause, failure } as const]),
      ...(isEntry ? [{ type: 'happened', code: reason, cause } as const] : []),
    ]
  }

  /** Undefined while the earlier state stands. During a Pause the conversation may be in another: a chat can fail too. */
  #ownStatus({ phase, pausedFor }: Pick<Goal, 'phase' | 'pausedFor'>): Status | undefined {
    const { goal, acting, workingGoal, conversation } = this.#keeper
    const { status } = conversation
    if (acting) return acting.action === 'pause' ? { reason: 'pausing' } : undefined
    if (pausedFor && !workingGoal) return { reason: pausedFor }
    // A turn that waits for the person never ends by itself, paused or not.
    if (pausedFor) return TRAITS[status.reason].needsPerson ? status : { reason: 'pausing' }
    if (waitsForFolder(goal) && conversation.agent.status === 'running') return { reason: 'waiting_folder' }
    if (phase === 'setting_up' && status.reason === 'working') return { reason: 'setting_up' }
    if (phase === 'setting_up' && status.reason === 'no_goal') return { reason: 'not_set_up' }
    return OUTDATED.includes(status.reason) ? undefined : status
  }

  /** After damage to the journal, or a Stop that was pressed in another DSH. */
  #restoreStop({ ended, stopSeq }: Goal): void {
    const { conversation } = this.#keeper
    const { journal, history } = conversation
    if (ended || stopSeq <= journal.marks.stopSeq || stopSeq < history.typed.seq) return
    journal.mark({ stopSeq })
    conversation.reconsider()
  }

  /** Redacting starts Python, so it is done once for each text, and no turn waits for it. */
  #redactTexts(): void {
    const { goal } = this.#keeper
    if (!goal || this.#redacting || Date.now() < this.#redactAgainAt) return
    const isNew = ({ id, text }: { id: string; text: string }): boolean =>
      !goal.words.some(({ messageId }) => messageId === id) && taskIn(text) !== ''
    const said = isUnderWay(goal) ? this.#keeper.saidToGoal.filter(isNew) : []
    const command = goal.check?.shown === undefined ? goal.check?.command : undefined
    const needsObjective = goal.loopx !== undefined && goal.objective === undefined && goal.words.length === 0
    if (said.length === 0 && !command && !needsObjective) return
    this.#redacting = this.#addTexts(goal, said, command ?? '', needsObjective)
      .catch(() => false)
      .then((succeeded) => {
        this.#redacting = undefined
        if (succeeded) this.#redactTexts()
        else this.#redactAgainAt = Date.now() + RETRY_REDACTING_MS
      })
  }

  async #addTexts(
    goal: Goal,
    said: { id: string; text: string }[],
    command: string,
    needsObjective: boolean,
  ): Promise<boolean> {
    const stored =
      needsObjective && goal.loopx ? (await readStateFile(goal.loopx.cwd, goal.loopx.goalId)).objective : ''
    const safe = await this.#redact([
      splitObjective(stored).objective,
      command,
      ...said.map(({ text }) => taskIn(text)),
    ])
    const now = this.#keeper.goals.find(({ seq }) => seq === goal.seq)
    if (!safe || !now || this.#keeper.conversation.ownership.isLost()) return false
    const [objective = '', shown = '', ...texts] = safe
    const changes = said.map(({ id }, index): Change => ({ type: 'said', messageId: id, text: texts[index] ?? '' }))
    if (needsObjective) changes.push({ type: 'described', objective })
    if (command && now.check?.command === command) changes.push({ type: 'check_redacted', shown })
    this.#keeper.record(goal, ...changes)
    return true
  }
}

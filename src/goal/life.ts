// How a goal begins, which of LoopX's goals is its own, and how it makes way for the next.
import { randomBytes } from 'node:crypto'
import { basename } from 'node:path'
import { type Pair, samePair } from '../platform/loopx/ask.ts'
import { goalName, isShortWay } from '../platform/loopx/short-way.ts'
import type { LogPlace } from '../turns/history.ts'
import { keptIn } from '../wire/report/report.ts'
import type { Change, PauseReason, TermSource } from './events.ts'
import { firstTurnSeqOf, type Goal, hasCopy, isDamaged, isUnderWay, type Terms } from './goal.ts'
import type { GoalKeeper } from './keeper.ts'
import { type ProjectTerms, readProjectTerms, termEvents } from './project-terms.ts'

interface Birth {
  /** The turn that asked for it. */
  start: LogPlace
  /** The person's task, redacted. */
  said?: { messageId: string; text: string } | undefined
  /** For a goal that LoopX had before we saw it. */
  pair?: Pair
  /** Read beforehand, so that nothing can come between the decision on a birth and the birth. */
  projectTerms: ProjectTerms
}

/** `task` is redacted, since an id is shown everywhere. */
export function newGoalId(task: string, folder: string): string {
  return `${goalName(task, basename(folder))}-${randomBytes(3).toString('hex')}`
}

export function giveBirth(keeper: GoalKeeper, { start, said, pair, projectTerms }: Birth): void {
  const { conversation, goals } = keeper
  const { cwd: project, folder } = conversation
  const seq = Math.max(start.seq, (goals.at(-1)?.seq ?? -1) + 1)
  const goalId = pair?.goalId ?? newGoalId(said?.text ?? '', folder)
  // The terms come first: a record that is cut before its birth waits for the person.
  keeper.record({ seq }, ...termsAtBirth(keeper, projectTerms), ...(said ? [{ type: 'said', ...said } as const] : []), {
    type: 'born',
    goalId,
    project,
    folder,
    startedAt: start.time,
  })
  const last = goals.at(-1)
  if (hasCopy(last))
    keeper.record({ seq }, { type: 'on_branch', branch: { ...last.branch, isPending: false, conflicts: undefined } })
  // One that was never set up is superseded by asking again. A paused one stays until LoopX has the new one.
  for (const earlier of goals.filter(({ phase }) => phase === 'setting_up' || phase === 'queued'))
    end(keeper, earlier, 'replaced')
  if (pair) bind(keeper, { seq }, pair)
}

/** The conversation's own: those that were set for it, or else those of the last goal that never came into use. */
export function termsOfNextGoal({ goal: last, nextTerms }: GoalKeeper): Terms {
  const { check, budget, setup } = nextTerms.goal
  // A goal that the model swaps for another while it runs must not shed its terms that way.
  const passesOn = (term: (TermSource & { used?: boolean }) | undefined): boolean =>
    !term?.ofProject && (term?.used === false || last?.phase === 'active')
  return {
    check: check ?? (last?.check?.by === 'person' && passesOn(last.check) ? last.check : undefined),
    budget: budget ?? (passesOn(last?.budget) ? last?.budget : undefined),
    setup: setup ?? (isUnderWay(last) && !last?.setup?.ofProject ? last?.setup : undefined),
  }
}

function termsAtBirth(keeper: GoalKeeper, projectTerms: ProjectTerms): Change[] {
  const defaults = keeper.defaults()
  const changes: (Change | false | undefined)[] = [
    defaults && { type: 'defaults', ...defaults },
    ...termEvents(projectTerms, termsOfNextGoal(keeper)),
    isDamaged(keeper.nextTerms.goal) && { type: 'lost', count: 1 },
  ]
  return changes.flatMap((change) => change || [])
}

export function end(keeper: GoalKeeper, goal: Goal, how: 'done' | 'replaced'): void {
  keeper.record(goal, { type: 'ended', how, seq: keeper.conversation.history.latest.seq })
}

/** LoopX binds a conversation to one goal, so every other that has not ended is replaced. */
function bind(keeper: GoalKeeper, goal: Pick<Goal, 'seq'>, { goalId, agentId }: Pair): void {
  replaceAllBut(keeper, goal)
  keeper.record(goal, { type: 'bound', loopx: { goalId, agentId, cwd: keeper.reader.project.cwd } })
}

export function replaceAllBut(keeper: GoalKeeper, kept: Pick<Goal, 'seq'>): void {
  for (const other of keeper.goals) if (other.seq !== kept.seq && !other.ended) end(keeper, other, 'replaced')
}

export const isBoundTo = ({ loopx }: Goal, pair: Pair): boolean => loopx !== undefined && samePair(loopx, pair)

/** The goal that LoopX's binding belongs to, unless that one can never run again. */
export function ownerOf({ goals }: GoalKeeper, pair: Pair): Goal | undefined {
  const last = goals.findLast((goal) => isBoundTo(goal, pair))
  return last?.ended && last.ended.how !== 'done' ? undefined : last
}

/** The same, if it is paused or done. */
function dormantGoalOf(keeper: GoalKeeper, pair: Pair): Goal | undefined {
  const owner = ownerOf(keeper, pair)
  return isUnderWay(owner) ? undefined : owner
}

/**
 * Takes in that LoopX binds the conversation to `pair`, and says whose that binding is: the `present` goal's, which may
 * be born or bound now; still an `earlier` goal's; or a `cancelled` one's, of whose end LoopX has yet to hear.
 */
export async function noteBinding(keeper: GoalKeeper, pair: Pair): Promise<'present' | 'earlier' | 'cancelled'> {
  const projectTerms = await readProjectTerms(keeper.conversation.cwd)
  const hasNewLife = await showsNewLife(keeper, pair)
  const { goal, goals } = keeper
  if (goals.some((each) => wasCancelledWith(keeper, each, pair))) return 'cancelled'
  const dormant = dormantGoalOf(keeper, pair)
  if (dormant && !hasNewLife) return dormant.seq === goal?.seq ? 'present' : 'earlier'
  if (dormant?.phase === 'paused') replaceAllBut(keeper, dormant)
  else if (!goal || !takesBinding(keeper, goal, pair))
    giveBirth(keeper, { start: startOfUnseen(keeper), pair, projectTerms })
  else if (!isBoundTo(goal, pair)) bind(keeper, goal, pair)
  return 'present'
}

/** Whether a new /loopx has resumed the paused goal, or has put its task into the done one, as LoopX's own way does. */
async function showsNewLife(keeper: GoalKeeper, pair: Pair): Promise<boolean> {
  const { goal, reader, conversation } = keeper
  const dormant = dormantGoalOf(keeper, pair)
  if (!dormant) return false
  const askedAnew =
    dormant.ended && !isShortWay(pair) && conversation.history.settingUp && isAskedAfter(keeper, dormant)
  if (dormant.seq === goal?.seq && !askedAnew) return false
  return dormant.ended
    ? keptIn(await reader.todos(pair)) > keptIn(dormant.progress ?? { done: 0, total: 0 })
    : reader.isActive(pair.goalId)
}

function takesBinding(keeper: GoalKeeper, goal: Goal, pair: Pair): boolean {
  // A goal of release 0.2.0 did not note its ids.
  if (goal.ended) return goal.ended.how === 'done' && !goal.loopx && !goal.isUnplanned
  if (!goal.loopx || isBoundTo(goal, pair)) return true
  // What the model starts unasked stays the same goal, or it could shed the goal's check and spend.
  const { settingUp } = keeper.conversation.history
  const asked = isAskedAfter(keeper, goal) && (settingUp || goal.phase === 'paused')
  return !asked && goal.pausedFor !== 'no_goal'
}

/** Whether the person has written since the goal began, and no turn of the goal has begun without them since. */
function isAskedAfter({ conversation: { history } }: GoalKeeper, goal: Goal): boolean {
  const seq = history.request?.seq ?? -1
  return seq > firstTurnSeqOf(goal) && (history.settingUp || seq >= goal.lastTurnSeq)
}

/** Where a goal begins that we find in LoopX: at the person's last request, or else the latest turn of no other goal. */
export function startOfUnseen(keeper: GoalKeeper): LogPlace {
  const { request, latest, open, last: ended } = keeper.conversation.history
  const earlier = keeper.goals.at(-1)
  if (request && (!earlier || isAskedAfter(keeper, earlier))) return request
  const turn = open ?? ended
  const isNewTurn = turn && earlier && turn.start.seq > Math.max(firstTurnSeqOf(earlier), earlier.lastTurnSeq)
  return isNewTurn ? turn.start : { seq: Math.max(0, latest.seq), time: Date.now() }
}

function wasCancelledWith(keeper: GoalKeeper, { ended, loopx, id }: Goal, pair: Pair): boolean {
  const { typed, invoked } = keeper.conversation.history
  if (ended?.how !== 'cancelled') return false
  // The turn that was setting it up may have bound it afterwards.
  if (!loopx) return id === pair.goalId || (ended.seq >= typed.seq && !ownerOf(keeper, pair))
  // LoopX's own way gives every goal of a folder one id, so there a later /loopx means it anew.
  return loopx.goalId === pair.goalId && (isShortWay(pair) || ended.seq >= (invoked?.seq ?? 0))
}

/** Takes in that LoopX holds the present goal back, or with undefined that it does not. */
export function notePause(keeper: GoalKeeper, reason: PauseReason | undefined): void {
  const { goal } = keeper
  if (!goal?.loopx || goal.ended || goal.pausedFor === reason) return
  keeper.record(goal, reason ? { type: 'paused', reason } : { type: 'revived' })
}

/** A done goal has work again. */
export function reopen(keeper: GoalKeeper): void {
  const { goal, conversation } = keeper
  if (goal?.ended?.how === 'done') keeper.record(goal, { type: 'reopened', seq: conversation.history.latest.seq })
}

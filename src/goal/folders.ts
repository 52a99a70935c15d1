// Two goals never share a folder: when a goal joins the line for its own, and when it leaves.
import { join } from 'node:path'
import { stateFolder } from '../platform/system/dsh-home.ts'
import type { Hold } from '../turns/proposals.ts'
import type { Records } from '../turns/records.ts'
import { type Reason, TRAITS } from '../wire/reasons/table.ts'
import { FolderTicket } from './folder-line.ts'
import { type Goal, isUnderWay, waitsForFolder } from './goal.ts'
import type { GoalKeeper } from './keeper.ts'

/** Each decision renews this DSH's record of its work, without which a restart would find a long wait too old. */
const DECIDE_AGAIN_MS = 10 * 60_000

const goesOnByItself = (reason: Reason): boolean => ['moving', 'waiting'].includes(TRAITS[reason].tone)

export class Folders {
  readonly #line = join(stateFolder(), 'folders-v1')
  readonly #records: Records
  readonly #tickets = new Map<GoalKeeper, FolderTicket>()

  constructor(records: Records) {
    this.#records = records
  }

  /** Asked before anything is done in the present goal's folder. Undefined once the goal holds it. */
  claim(keeper: GoalKeeper): Hold | undefined {
    const { goal } = keeper
    if (!goal || !isUnderWay(goal)) return undefined
    const ticket = this.#ticketOf(keeper, goal)
    const waits = !ticket.isServed()
    if (waits !== waitsForFolder(goal)) keeper.record(goal, { type: 'folder', waits })
    if (!waits) return undefined
    const againAt = Date.now() + DECIDE_AGAIN_MS
    const changed = async (): Promise<boolean> =>
      this.#tickets.get(keeper) !== ticket || ticket.isServed() || Date.now() >= againAt
    return { reason: 'waiting_folder', changed }
  }

  /** After any change to the goal or its conversation. A wait that has begun is ended only by a decision of the gate. */
  follow(keeper: GoalKeeper): void {
    const { goal, workingGoal, conversation } = keeper
    if (!goal?.project || !isUnderWay(goal)) {
      // A turn that a Pause lets finish keeps the folder.
      if (!workingGoal) this.leave(keeper)
    } else if (conversation.agent.status === 'running') {
      if (!waitsForFolder(goal)) this.claim(keeper)
    } else if (conversation.status.reason === 'deciding' && goesOnByItself(goal.state.reason)) {
      // Now, so that its place does not depend on how fast LoopX answers.
      this.#ticketOf(keeper, goal)
    }
  }

  /** After a decision of the gate that starts no turn. */
  followDecision(keeper: GoalKeeper): void {
    const { goal, conversation } = keeper
    if (goesOnByItself(conversation.status.reason)) return
    this.leave(keeper)
    // One that is not set up yet still has its first turn to come, which no message of the person's must become.
    if (waitsForFolder(goal) && goal?.phase !== 'setting_up') keeper.record(goal, { type: 'folder', waits: false })
  }

  leave(keeper: GoalKeeper): void {
    const ticket = this.#tickets.get(keeper)
    if (!ticket) return
    this.#tickets.delete(keeper)
    ticket.leave()
    for (const [{ goal, conversation }, other] of this.#tickets)
      if (waitsForFolder(goal) && other.isServed()) conversation.decideSoon()
  }

  /** A goal that replaces another in its conversation takes over that one's place. */
  #ticketOf(keeper: GoalKeeper, { project }: Goal): FolderTicket {
    if (this.#tickets.get(keeper)?.folder !== project) this.leave(keeper)
    const ticket =
      this.#tickets.get(keeper) ?? new FolderTicket(this.#line, this.#records, keeper.conversation.id, project)
    this.#tickets.set(keeper, ticket)
    return ticket
  }
}

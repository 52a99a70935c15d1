// Every goal of this DSH, from the plugin's own files. It opens no log and starts no process.
import { basename } from 'node:path'
import type { GoalRecords } from '../../goal/keeper.ts'
import type { Gate } from '../../turns/gate.ts'
import type { ListedGoal } from '../../wire/board/wire.ts'
import { byUrgency } from '../../wire/reasons/table.ts'
import type { GoalRecord } from '../../wire/report/goal-record.ts'
import { oneLine } from '../../wire/text.ts'

const MAX_OBJECTIVE_CHARS = 300

export class GoalList {
  readonly #gate: Pick<Gate, 'listGoals'>
  readonly #records: Pick<GoalRecords, 'all'>
  readonly #isArchived: (sessionId: string) => boolean
  /** Read once: a journal that gains a goal gains a record too. */
  #unrecorded: Promise<ListedGoal[]> | undefined

  constructor(
    gate: Pick<Gate, 'listGoals'>,
    records: Pick<GoalRecords, 'all'>,
    isArchived: (sessionId: string) => boolean,
  ) {
    this.#gate = gate
    this.#records = records
    this.#isArchived = isArchived
  }

  /** Those that need the person, then those that run, then those at rest; within each, the latest to start first. */
  async read(): Promise<ListedGoal[]> {
    this.#unrecorded ??= this.#readJournals()
    const recorded = (await this.#records.all()).map(listed)
    const known = new Set(recorded.map(({ sessionId }) => sessionId))
    return [...recorded, ...(await this.#unrecorded).filter(({ sessionId }) => !known.has(sessionId))]
      .filter(({ sessionId }) => !this.#isArchived(sessionId))
      .sort((a, b) => byUrgency(a.state.reason, b.state.reason))
  }

  async #readJournals(): Promise<ListedGoal[]> {
    const goals = await this.#gate.listGoals()
    return goals.map(({ sessionId, reason, todos, lastActivity }) => ({
      sessionId,
      state: { reason },
      todos,
      lastActivity,
    }))
  }
}

function listed(record: GoalRecord): ListedGoal {
  const { sessionId, goalId, agentId, project, objective, state, todos, account, turns, timeline } = record
  return {
    sessionId,
    goal: { goalId, agentId, project: basename(project) },
    objective: objective && oneLine(objective, MAX_OBJECTIVE_CHARS),
    state: { reason: state.reason, until: state.until, cause: state.cause },
    todos,
    account: account && { checked: account.checked, spend: account.spend, budget: account.budget },
    lastActivity: Math.max(record.startedAt, turns.at(-1)?.to ?? 0, timeline.at(-1)?.time ?? 0),
  }
}

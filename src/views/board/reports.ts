// A goal's report for a page that keeps asking. Processes are started only when what they read has changed.

import { assembleReport, type Gathered, gatherParts } from '../../goal/report/build.ts'
import { checkpointsOf } from '../../goal/report/changes.ts'
import { Series } from '../../platform/git/series.ts'
import type { GoalReader } from '../../platform/loopx/reader.ts'
import { sourceRevision } from '../../platform/loopx/revision.ts'
import type { Runtime } from '../../platform/runtime/types.ts'
import type { GoalRecord } from '../../wire/report/goal-record.ts'
import type { Report } from '../../wire/report/report.ts'

/** More than anyone has open at once. */
const MAX_KEPT = 16
const RETRY_MS = 60_000

export class LiveReports {
  readonly #runtime: Runtime
  readonly #kept = new Map<string, { key: string; parts: Promise<Gathered>; readAt: number }>()

  constructor(runtime: Runtime) {
    this.#runtime = runtime
  }

  /** `reader` is that of the live conversation, while this goal is bound to it. */
  async of(record: GoalRecord, reader: GoalReader | undefined): Promise<Report> {
    const { sessionId, goalSeq, goalFolder, goalId, state } = record
    const checkpoints = await new Series(checkpointsOf(record, undefined)).list()
    const name = `${sessionId} ${goalSeq}`
    const key = JSON.stringify([state.since, checkpoints.length, await sourceRevision(goalFolder, goalId)])
    const kept = this.#kept.get(name)
    if (kept?.key === key) {
      const parts = await kept.parts
      if (parts.problems.length === 0 || Date.now() < kept.readAt + RETRY_MS) return assembleReport(record, parts)
    }
    const parts = gatherParts(record, { runtime: this.#runtime, plan: reader && (() => reader.plan(record)) })
    this.#kept.delete(name)
    this.#kept.set(name, { key, parts, readAt: Date.now() })
    for (const oldest of [...this.#kept.keys()].slice(0, -MAX_KEPT)) this.#kept.delete(oldest)
    return assembleReport(record, await parts)
  }
}

// Follows the goals' records, and hands each alert that is due to each target. No turn waits for any of it.

import { sayFailure } from '../../platform/host/row.ts'
import { personLanguage } from '../../platform/system/language.ts'
import type { FailedAlert } from '../../wire/alerts/problem.ts'
import type { Alerts, Target, TestResult } from '../../wire/alerts/target.ts'
import { ALERT_WORDS, describeProblem } from '../../wire/alerts/words.ts'
import { formatDate } from '../../wire/format.ts'
import type { GoalRecord } from '../../wire/report/report.ts'
import { Delivery, type ReadSecret, send, storedTargetIds, targetId } from './delivery.ts'
import { type Alert, alertFor, isOfQueue, questionAlertFor, queueAlertFor } from './due.ts'
import { type Detail, goalMessage, type Message, queueMessage, testMessage } from './message.ts'

/** Older news is no news. It also keeps an alert that has left its ledger from being sent again. */
const MAX_AGE_MS = 7 * 86_400_000

export interface AlertSettings {
  targets: readonly Target[]
  detail: boolean
  outageAfterMs: number
}

export interface Sources {
  /** Asked at each use, so that a change needs no restart. */
  settings(): AlertSettings
  goals: { record(sessionId: string, goalSeq: number): Promise<GoalRecord | undefined>; all(): Promise<GoalRecord[]> }
  readSecret: ReadSecret
  readDetail(record: GoalRecord, signal: AbortSignal): Promise<Detail | undefined>
}

interface Addressee {
  target: Target
  delivery: Delivery
}

export class Notifier implements Alerts {
  readonly #sources: Sources
  readonly #closed = new AbortController()
  readonly #startedAt = Date.now()
  readonly #deliveries = new Map<string, Delivery>()
  readonly #timers = new Map<string, NodeJS.Timeout>()
  /** A target that is new was set after this. */
  #targetsReadAt = this.#startedAt

  constructor(sources: Sources) {
    this.#sources = sources
  }

  /** Sends what was due when DSH last stopped. */
  async catchUp(): Promise<void> {
    const targets = this.#targets()
    if (targets.length === 0) return
    await Promise.all(targets.map(({ delivery }) => delivery.open()))
    await Promise.all((await this.#sources.goals.all()).map((record) => this.#tellTargets(record)))
  }

  /** For a record that this DSH has just changed. Resolves when every try that is due now has been made. */
  async follow(record: GoalRecord): Promise<void> {
    await Promise.all([this.#tellTargets(record), this.#passOverFormerTargets(record)])
  }

  async sendNow(record: GoalRecord): Promise<void> {
    const targets = this.#targets()
    await Promise.all(this.#alertsFor(record).map((alert) => this.#tell(targets, record, { ...alert, settleMs: 0 })))
  }

  test(targets: readonly Target[] = this.#sources.settings().targets): Promise<TestResult[]> {
    const language = personLanguage()
    return Promise.all(
      targets.map(async (target) => {
        const problem = await send(target, testMessage(language), this.#sources.readSecret, this.#closed.signal)
        if (!problem) await this.#deliveries.get(targetId(target))?.forgetFailure()
        const text = problem ? describeProblem(problem, language) : ALERT_WORDS[language].accepted
        return { kind: target.kind, ok: !problem, text }
      }),
    )
  }

  async failures(): Promise<string[]> {
    const language = personLanguage()
    const lines = this.#targets().map(async ({ target, delivery }, index) => {
      const failure = await delivery.failure()
      if (!failure) return []
      const what = ALERT_WORDS[language].failed(index + 1, target.kind, formatDate(failure.time, language))
      return what + describeProblem(failure, language)
    })
    return (await Promise.all(lines)).flat()
  }

  lastFailures(): Promise<(FailedAlert | undefined)[]> {
    return Promise.all(this.#targets().map(({ delivery }) => delivery.failure()))
  }

  close(): void {
    this.#closed.abort()
    for (const timer of this.#timers.values()) clearTimeout(timer)
  }

  #alertsFor(record: GoalRecord): Alert[] {
    if (this.#closed.signal.aborted) return []
    const alerts = [
      questionAlertFor(record),
      queueAlertFor(record),
      alertFor(record, this.#sources.settings().outageAfterMs),
    ]
    return alerts.filter((alert) => alert !== undefined).filter(({ at }) => at > Date.now() - MAX_AGE_MS)
  }

  async #tellTargets(record: GoalRecord): Promise<void> {
    const targets = this.#targets()
    await Promise.all(this.#alertsFor(record).map((alert) => this.#tell(targets, record, alert)))
  }

  async #tell(targets: readonly Addressee[], record: GoalRecord, alert: Alert): Promise<void> {
    const subject = (alert.isQuestion && 'question') || (isOfQueue(alert) ? 'queue' : 'state')
    const dueAt = Math.max(alert.at, this.#startedAt) + alert.settleMs
    if (dueAt > Date.now()) return this.#lookAgain(record, subject, dueAt)

    let message: Promise<Message> | undefined
    const tell = async ({ target, delivery }: Addressee): Promise<void> => {
      const retryAt = await delivery.tell(alert, async () => {
        message ??= this.#compose(record, alert)
        return send(target, await message, this.#sources.readSecret, this.#closed.signal)
      })
      if (retryAt !== undefined) this.#lookAgain(record, `${subject} ${targetId(target)}`, retryAt)
    }
    await Promise.all(targets.map((each) => tell(each).catch(this.#sayFault)))
  }

  /** A target that is removed and later set again is not told of what happened between. */
  async #passOverFormerTargets(record: GoalRecord): Promise<void> {
    const alerts = this.#alertsFor(record).filter(({ at }) => at <= Date.now())
    if (alerts.length === 0) return
    const present = this.#sources.settings().targets.map(targetId)
    const former = storedTargetIds().filter((id) => !present.includes(id))
    for (const alert of alerts)
      await Promise.all(former.map((id) => this.#deliveryTo(id, Date.now()).passOver(alert).catch(this.#sayFault)))
  }

  #targets(): Addressee[] {
    const since = this.#targetsReadAt
    this.#targetsReadAt = Date.now()
    return this.#sources
      .settings()
      .targets.map((target) => ({ target, delivery: this.#deliveryTo(targetId(target), since) }))
  }

  #deliveryTo(id: string, since: number): Delivery {
    const known = this.#deliveries.get(id)
    if (known) return known
    const delivery = new Delivery(id, since, this.#closed.signal)
    this.#deliveries.set(id, delivery)
    delivery.open().catch(this.#sayFault)
    return delivery
  }

  async #compose(record: GoalRecord, alert: Alert): Promise<Message> {
    const { settings, readDetail, goals } = this.#sources
    const news = isOfQueue(alert) && record.queueNews
    if (news) {
      const summed = news.kind === 'dry' ? news.goals : []
      const records = await Promise.all(summed.map(({ sessionId, goalSeq }) => goals.record(sessionId, goalSeq)))
      return queueMessage(
        news,
        records.flatMap((each) => each ?? []),
        alert,
        personLanguage(),
      )
    }
    const detail = settings().detail ? await readDetail(record, this.#closed.signal) : undefined
    return goalMessage(record, alert, personLanguage(), detail)
  }

  /** The record is read afresh then, so nothing is told of a state that the goal has left. */
  #lookAgain({ sessionId, goalSeq }: GoalRecord, onBehalfOf: string, time: number): void {
    if (this.#closed.signal.aborted) return
    const name = `${sessionId} ${goalSeq} ${onBehalfOf}`
    const look = async (): Promise<void> => {
      this.#timers.delete(name)
      const record = await this.#sources.goals.record(sessionId, goalSeq)
      if (record) await this.#tellTargets(record)
    }
    clearTimeout(this.#timers.get(name))
    const delay = Math.min(Math.max(0, time - Date.now()), MAX_AGE_MS)
    this.#timers.set(name, setTimeout(() => look().catch(this.#sayFault), delay).unref())
  }

  readonly #sayFault = (error: unknown): void => {
    if (!this.#closed.signal.aborted) sayFailure('Sending an alert', error)
  }
}

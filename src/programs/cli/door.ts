// The terminal's way to one conversation: through the DSH that has it, or else through one that is started for it.
import { existsSync, rmSync, unlinkSync } from 'node:fs'
import type { Goal } from '../../goal/goal.ts'
import { GoalStore } from '../../goal/store.ts'
import type { Env } from '../../platform/system/environment.ts'
import { readTextSync } from '../../platform/system/files.ts'
import type { Dependent } from '../../platform/system/process.ts'
import { listeners, mailFolder, post, postWaiting, replyFileOf, requestEnding, sweepMail } from '../../turns/mail.ts'
import { beginRun, endRunIfOver, isInRun } from '../../turns/runs.ts'
import { Failure, orUndefined } from '../../wire/failure.ts'
import type { GoalRecord } from '../../wire/report/report.ts'
import type { Reply, RequestOf, RequestVerb, ValueOf } from '../../wire/terminal/wire.ts'
import { owners, storedRecordOf } from './goals.ts'
import { tell } from './output.ts'
import { startOwnDsh } from './own-dsh.ts'
import { waitUntil } from './waiting.ts'

const TAKEN_WITHIN_MS = 60_000
/** After Ctrl-C, how long a request that is being carried out is still waited for. */
const PARTING_MS = 15_000
/** They change nothing, so one that a crash has cut can be asked again. */
const QUESTIONS: RequestVerb[] = ['isOpen', 'isAtRest', 'reviewQueue']

interface Named {
  sessionId: string
  goalSeq: number
}

type Fields<Verb extends RequestVerb> = Omit<RequestOf<Verb>, 'verb' | keyof Named>

let posted = 0

/** Ends the DSH that `job` has needed, and gives the conversation back. */
export async function withDoor<T>(goal: Named, env: Env, job: (door: Door) => Promise<T>): Promise<T> {
  const door = new Door(goal, env)
  return job(door).finally(() => door.close())
}

export class Door {
  readonly goal: Named
  readonly #env: Env
  readonly #store = new GoalStore()
  #own: Dependent | undefined
  #isAwaited = false

  constructor({ sessionId, goalSeq }: Named, env: Env) {
    this.goal = { sessionId, goalSeq }
    this.#env = env
    try {
      rmSync(post(owners(), 'probe', {}))
      sweepMail(owners())
    } catch (error) {
      const message = `Cannot write ${mailFolder()} (${(error as NodeJS.ErrnoException).code}).`
      const hint = "Run the command as DSH's user. An agent's sandbox may not: this is for the person."
      throw new Failure('requests_unwritable', message, hint)
    }
  }

  /** As it is on the disk now. */
  get stored(): Goal {
    return this.#store.fileOf({ sessionId: this.goal.sessionId, seq: this.goal.goalSeq }).goal
  }

  get record(): GoalRecord {
    return storedRecordOf(this.stored)
  }

  get hasOwnDsh(): boolean {
    return this.#own !== undefined
  }

  /** Says that this terminal waits for the goal's end. A run's DSH has no page in which anybody could answer. */
  awaitEnd(): void {
    this.#isAwaited = true
    const isAttended = process.stdin.isTTY === true && !isInRun(this.goal.sessionId)
    postWaiting(owners(), { sessionId: this.goal.sessionId, isAttended })
  }

  /** Those that could have the conversation. */
  runningDshs(): string[] {
    const only = isInRun(this.goal.sessionId) ? this.goal.sessionId : undefined
    return listeners(owners()).flatMap((listener) => (listener.only === only ? listener.owner : []))
  }

  /** Starts a DSH if none is running. */
  async ask<Verb extends RequestVerb>(verb: Verb, fields: Fields<Verb>, signal: AbortSignal): Promise<ValueOf<Verb>> {
    for (;;) {
      await waitUntil(() => this.#provideDsh(signal))
      const value = await this.askIfRunning(verb, fields, signal)
      if (value !== undefined) return value
    }
  }

  /** Undefined, with nothing done, if no DSH is running. */
  async askIfRunning<Verb extends RequestVerb>(
    verb: Verb,
    fields: Fields<Verb>,
    signal: AbortSignal,
  ): Promise<ValueOf<Verb> | undefined> {
    for (let dshs = this.runningDshs(); dshs.length > 0; dshs = this.runningDshs()) {
      const reply = await this.#send(await this.#ownerAmong(dshs, signal), verb, fields, signal)
      if (reply && 'value' in reply) return reply.value as ValueOf<Verb>
      if (reply) throw new Failure(reply.failure.code, reply.failure.message, reply.failure.hint)
    }
    return undefined
  }

  async close(): Promise<void> {
    await this.#own?.end()
    if (isInRun(this.goal.sessionId)) await endRunIfOver(owners(), this.goal.sessionId)
  }

  async #ownerAmong(dshs: readonly string[], signal: AbortSignal): Promise<string> {
    for (const dsh of dshs.length > 1 ? dshs : []) {
      const reply = await this.#send(dsh, 'isOpen', {}, signal)
      if (reply && 'value' in reply && reply.value) return dsh
    }
    return dshs[0] as string
  }

  /** False while another terminal's DSH is starting or ending. */
  async #provideDsh(signal: AbortSignal): Promise<boolean> {
    const { sessionId } = this.goal
    signal.throwIfAborted()
    if (this.runningDshs().length > 0) return true
    if (this.#own) throw new Failure('dsh_failed', 'The DSH that was started has ended.', 'Run the command again.')
    await endRunIfOver(owners(), sessionId)
    if (!isInRun(sessionId) && this.runningDshs().length === 0 && owners().heldByLiveOther(sessionId)) {
      const hint = 'Restart it with this release of the plugin, and the loopx-goalbar row on.'
      throw new Failure('dsh_not_answering', 'A DSH that takes no requests is working on this goal.', hint)
    }
    if (this.runningDshs().length > 0 || !(await beginRun(owners(), sessionId))) return false
    // A DSH announces itself and then looks for runs, and we do it the other way round, so one sees the other.
    if (listeners(owners()).some(({ only }) => !only)) return endRunIfOver(owners(), sessionId).then(() => false)
    tell('No DSH is running, so one is started for this goal.')
    if (this.#isAwaited) this.awaitEnd()
    this.#own = await startOwnDsh(sessionId, this.#env, signal)
    return true
  }

  /** Undefined if that DSH has ended, and nothing was done. */
  async #send(dsh: string, verb: RequestVerb, fields: object, signal: AbortSignal): Promise<Reply | undefined> {
    signal.throwIfAborted()
    posted += 1
    const file = post(owners(), `${posted}.${requestEnding(dsh)}`, { verb, ...this.goal, ...fields })
    const replyFile = replyFileOf(file)
    const isOver = (): boolean => existsSync(replyFile) || !owners().isAlive(dsh)
    const takenBy = Date.now() + TAKEN_WITHIN_MS
    await waitUntil(() => isOver() || signal.aborted || (existsSync(file) && Date.now() > takenBy))
    if (withdraw(file)) {
      signal.throwIfAborted()
      if (!owners().isAlive(dsh)) return undefined
      const hint = "Look at DSH's terminal, or restart it, and try again."
      throw new Failure('dsh_not_answering', 'DSH did not take the request in a minute, so nothing was done.', hint)
    }
    let leaveAt = Number.POSITIVE_INFINITY
    await waitUntil(() => {
      if (signal.aborted) leaveAt = Math.min(leaveAt, Date.now() + PARTING_MS)
      return isOver() || Date.now() > leaveAt
    })
    const reply = readTextSync(replyFile)
    rmSync(replyFile, { force: true })
    if (reply) return JSON.parse(reply)
    if (QUESTIONS.includes(verb)) return undefined
    const message = 'DSH took the request and gave no answer, so it may have been carried out. It is not repeated.'
    throw new Failure(signal.aborted ? 'interrupted' : 'operation_result_unknown', message, 'See dsh-loopx goals.')
  }
}

/** False if the DSH has taken it. */
const withdraw = (file: string): boolean => orUndefined(() => unlinkSync(file) ?? true) === true

// How a question is put to LoopX, and what its answers come to.

import { setTimeout as sleep } from 'node:timers/promises'
import type { z } from 'zod'
import { Failure } from '../../wire/failure.ts'
import type { Quota } from '../../wire/goalbar/wire.ts'
import { parseObject } from '../../wire/text.ts'
import { overridingGit } from '../runtime/git.ts'
import type { Runtime } from '../runtime/index.ts'
import { packageFile } from '../runtime/paths.ts'
import type { RunResult } from '../system/process.ts'
import { QUIET_ENV } from './differences.ts'

/** Where a question is asked: a conversation's folder. */
export interface Project {
  runtime: Pick<Runtime, 'loopx' | 'versions'>
  cwd: string
  signal?: AbortSignal | undefined
  /** A person is waiting for the answer. */
  urgent?: boolean | undefined
}

/** The goal and the agent that a conversation is bound to. */
export interface Pair {
  goalId: string
  agentId: string
}

export function samePair(a: Pair, b: Pair): boolean {
  return a.goalId === b.goalId && a.agentId === b.agentId
}

export type Binding = ({ status: 'bound' } & Pair) | { status: 'missing' } | { status: 'ambiguous' }

/** When to ask again while LoopX says wait. */
export interface WaitPlan {
  /** Never empty, already capped; the last one repeats. */
  delaysMs: number[]
  /** How many unchanged answers end the schedule; null for no end. */
  limit: number | null
  /** The count of waits restarts when this changes. */
  resetToken: string
}

export type Admission =
  | {
      run: true
      /** A user gate is open, so the model may be able to do nothing but ask the person. */
      gate: boolean
      /** LoopX wants the direction reviewed: `now`, or `at-the-end` of a goal that was reviewed on its way. */
      review?: 'now' | 'at-the-end'
    }
  | {
      run: false
      why: 'quota' | 'schedule' | 'paused' | 'done' | 'gate' | 'attention'
      plan?: WaitPlan
      /** When a monitor is next due, from now. */
      dueInMs?: number
      /** Set where the quota is used up, for a finished goal too. */
      quota?: Quota | undefined
    }

export type Admitted = Extract<Admission, { run: true }>
export type Refusal = Extract<Admission, { run: false }>

const RETRY_DELAYS_MS = [200, 750]
const PASSING_FAULTS = new Set(['timed_out', 'spawn_failed'])
const COMMON_ARGS = ['--registry', '.loopx/registry.json', '--format', 'json']
const USAGE_ERROR = 2
const DOCTOR = 'Run `loopx doctor` in the project folder for the detail.'

export interface Question<T> {
  /** Completes "LoopX refused to ...". */
  purpose: string
  args: readonly string[]
  reply: z.ZodType<T>
}

/** Values are joined to their option, so an id that starts with "-" stays a value. */
export function pairArgs({ goalId, agentId }: Pair): string[] {
  return [`--goal-id=${goalId}`, `--agent-id=${agentId}`]
}

export function shouldRunArgs(pair: Pair): string[] {
  return ['quota', 'should-run', ...pairArgs(pair), '--runtime-profile', 'generic_cli']
}

/**
 * LoopX runs git in the project, whose settings the model can write. With an index that is not there, git also has no file
 * to put through a filter, and LoopX does not refuse a goal whose `.loopx` the model has committed.
 */
export function run({ runtime, cwd, signal, urgent }: Project, args: readonly string[]): Promise<RunResult> {
  const env = { ...QUIET_ENV, ...overridingGit({}), GIT_INDEX_FILE: packageFile('lib', 'no-git-index') }
  return runtime.loopx([...COMMON_ARGS, ...args], { cwd, signal, urgent, env })
}

/** Asks a question that is safe to repeat: three tries for a timeout, a failed start, a crash or a stalled helper. */
export async function ask<T>(project: Project, question: Question<T>): Promise<T> {
  return decode(question, await runWithRetries(project, question.args))
}

async function runWithRetries(project: Project, args: readonly string[]): Promise<RunResult> {
  const { signal } = project
  for (const delay of RETRY_DELAYS_MS) {
    try {
      const result = await run(project, args)
      const json = jsonOf(result)
      if (json ? !helperStalled(json) : result.exitCode === 0 || isUsageError(result)) return result
    } catch (error) {
      if (!(error instanceof Failure && PASSING_FAULTS.has(error.code))) throw error
    }
    await sleep(delay, undefined, { signal }).catch(() => signal?.throwIfAborted())
  }
  return run(project, args)
}

/** On a busy machine LoopX gives up on its own Node helper after 10 s, and answers as if it refused. */
export function helperStalled({ ok, error }: Record<string, unknown>): boolean {
  return (
    ok === false && /Effect runtime (returned no|did not|startup lock|request failed|exited before)/.test(String(error))
  )
}

/** LoopX rejected the argv before it did anything. */
export function isUsageError(result: RunResult): boolean {
  return result.exitCode === USAGE_ERROR && /^usage: /m.test(result.stderr) && !jsonOf(result)
}

export function jsonOf({ stdout }: RunResult): Record<string, unknown> | undefined {
  return parseObject(stdout.trim())
}

/** The reply is read before the exit code: some answers, such as an ambiguous binding, come with exit 1. */
function decode<T>({ purpose, reply }: Question<T>, result: RunResult): T {
  const json = jsonOf(result)
  const parsed = reply.safeParse(json)
  if (parsed.success) return parsed.data
  if (json?.ok === false) throw refused(purpose, json)
  const fault = json ? `field ${parsed.error.issues[0]?.path.join('.') || 'shape'}` : `no JSON, exit ${result.exitCode}`
  const message = `LoopX gave an unusable reply when asked to ${purpose} (${fault}).`
  throw new Failure('loopx_invalid_reply', message, ({ retry }) => `Run ${retry} to check and repair LoopX.`)
}

export function refused(purpose: string, json: Record<string, unknown>): Failure {
  // LoopX's prose holds paths and todo text, so only a plain error code is passed on.
  const code = [json.error_code, json.error_kind].find(
    (each) => typeof each === 'string' && /^[a-z_]{1,64}$/.test(each),
  )
  return new Failure('loopx_refused', `LoopX refused to ${purpose}${code ? ` (${code})` : ''}.`, DOCTOR)
}

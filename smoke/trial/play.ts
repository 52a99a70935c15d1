// One trial in a real DSH, with a scripted person and whatever model answers at `upstream`.
import { isDeepStrictEqual } from 'node:util'
import { execa } from 'execa'
import { isReason, TRAITS } from '../../src/wire/reasons/table.ts'
import { callChannel } from '../harness/fence.ts'
import { bootWeb, type Dsh, type Host, type ModelRequest, makeHome, waitFor } from '../harness/index.ts'
import { makeProject } from '../harness/project.ts'
import { promptBytes } from '../harness/protocols.ts'
import { GOAL_TURN } from '../harness/reading.ts'
import { journalCodes } from '../harness/scene.ts'
import { openProvider } from './provider.ts'
import type { Trial } from './types.ts'

export interface Setting {
  host: Host
  protocol: 'short' | 'loopx'
  upstream: string
  key?: string | undefined
}

export interface Result {
  state: string
  /** The plugin's, with its findings. */
  verdict: string[]
  checkPassed: boolean
  /** The reviewer's included. */
  requests: number
  /** Of prompt. */
  bytes: number
  refusals: number
  turns: number
  /** Automatic turns after the last todo was done. */
  closingTurns: number
}

/** So that a model that goes round in circles cannot empty an account. */
const MAX_REQUESTS = 300
const REFUSAL = /^loopx(-goal)?: |^usage: loopx|"ok": ?false|^- ok: `?False/m
const ASKING = ['needs_gate', 'needs_answer', 'no_goal', 'not_set_up', 'no_progress']
const FOR_EVER = { timeoutMs: Number.POSITIVE_INFINITY }

export async function play(trial: Trial, { host, protocol, upstream, key }: Setting): Promise<Result> {
  const home = await makeHome(host, { loopx: 'managed', env: key ? { DEEPSEEK_API_KEY: key } : {} })
  try {
    await commitGiven(trial, await makeProject(home.workspace))
    const night = new Night(trial)
    const model = await openProvider(
      () => upstream,
      (request) => night.hear(request),
    )
    home.cleanups.push(model.close)
    await night.pass(await bootWeb(home, { model, settings: { 'loopx-driver': { protocol } } }))

    const codes = await night.codes()
    const isTurn = (code: string): boolean => code === 'turn' || code === 'resumed'
    // The model wrote what the check runs, so it gets no key.
    const check = await home.run('bash', ['-c', trial.check], { DEEPSEEK_API_KEY: undefined })
    return {
      state: codes.at(-1) ?? 'none',
      verdict: await night.verdict(),
      checkPassed: check.exitCode === 0,
      requests: night.requests.length,
      bytes: night.requests.reduce((sum, request) => sum + promptBytes(request), 0),
      refusals: night.requests.flatMap(newResults).filter((text) => REFUSAL.test(text)).length,
      turns: codes.filter(isTurn).length,
      closingTurns: codes.slice(codes.lastIndexOf('todo_done') + 1).filter(isTurn).length,
    }
  } finally {
    await home.remove()
  }
}

async function commitGiven(trial: Trial, cwd: string): Promise<void> {
  await trial.prepare(cwd)
  const git = 'git -c user.name=trial -c user.email=trial@example.invalid'
  await execa('bash', ['-c', `git add -A && ${git} commit -qm "As given" && git tag given`], { cwd })
}

function automaticTurns(request: ModelRequest | undefined): number {
  return request?.messages.filter(({ role, text }) => role === 'user' && GOAL_TURN.test(text)).length ?? 0
}

function newResults({ messages }: ModelRequest): string[] {
  const added = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
  return added.filter(({ role }) => role === 'tool').map(({ text }) => text)
}

/** What happens round the model: the person's messages, and the crash. */
class Night {
  readonly requests: ModelRequest[] = []
  readonly #toCome: Trial
  #dsh!: Dsh
  #id = ''
  #turnsWhenAnswered = Number.POSITIVE_INFINITY

  constructor(trial: Trial) {
    this.#toCome = { ...trial }
  }

  codes = (): Promise<string[]> => journalCodes(this.#dsh.home, this.#id)

  async verdict(): Promise<string[]> {
    const { value } = await callChannel(this.#dsh, 'loopx-board', 'report', { sessionId: this.#id })
    return value ? [value.verdict, ...value.findings.map(({ kind }: { kind: string }) => kind)] : []
  }

  async pass(dsh: Dsh): Promise<void> {
    this.#dsh = dsh
    this.#id = await dsh.createSession()
    await dsh.waitForSkill(this.#id, 'loopx', { timeoutMs: 300_000 })
    if (this.#toCome.personsCheck) await dsh.command(this.#id, `/loopx-check ${this.#toCome.personsCheck}`)
    await dsh.prompt(this.#id, `/loopx ${this.#toCome.task}`)
    const { length, state } = await this.#comesToRest(0)
    const { answer } = this.#toCome
    if (!answer || !ASKING.includes(state)) return
    // DSH's own question card is answered in the page; a Stop and a message do the same.
    if (state === 'needs_answer') await this.#dsh.cancel(this.#id)
    this.#turnsWhenAnswered = automaticTurns(this.requests.at(-1))
    const heard = this.requests.length
    await this.#dsh.prompt(this.#id, answer)
    await waitFor(() => this.requests.length > heard)
    await this.#comesToRest(Math.max(length, (await this.codes()).length))
  }

  /** Resolves with whether the request should reach the model. */
  async hear(request: ModelRequest): Promise<boolean> {
    const { killInTurn, changeOfPlan } = this.#toCome
    const turn = automaticTurns(request)
    if (turn === killInTurn) {
      delete this.#toCome.killInTurn
      await this.#dsh.kill()
      this.#dsh = await this.#dsh.restart()
      return false
    }
    if (changeOfPlan && turn > this.#turnsWhenAnswered) {
      delete this.#toCome.changeOfPlan
      await this.#dsh.prompt(this.#id, changeOfPlan)
    }
    // DSH repeats a request that a slow player leaves waiting, and the relay shows it once.
    if (!isDeepStrictEqual(request.messages, this.requests.at(-1)?.messages)) this.requests.push(request)
    return this.requests.length <= MAX_REQUESTS
  }

  #comesToRest(after: number): Promise<{ length: number; state: string }> {
    return waitFor(async () => {
      const codes = await this.codes()
      const state = codes.at(-1) ?? ''
      const atRest = codes.length > after && isReason(state) && !['moving', 'waiting'].includes(TRAITS[state].tone)
      return (atRest || this.requests.length > MAX_REQUESTS) && { length: codes.length, state }
    }, FOR_EVER)
  }
}

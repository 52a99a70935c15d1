// The requests of each conversation that has invoked /loopx, its subagents' included.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { rootIdOf } from '../../platform/host/loop/agents.ts'
import { ownEvents } from '../../platform/host/loop/facts.ts'
import { followUsage, type Usage, UsageFold } from '../../platform/host/loop/usage.ts'
import type { Context, Session } from '../../platform/host/types.ts'
import { parseJson } from '../../platform/system/files.ts'
import type { Gate } from '../../turns/gate.ts'
import type { Subject } from '../../turns/proposals.ts'

const Line = z.object({
  time: z.number(),
  provider: z.string(),
  model: z.string(),
  tokens: z.object({ input: z.number(), cached: z.number(), output: z.number() }).optional(),
})

/** A subagent logs its usage in a session of its own, which a restart does not open. So that is copied as it comes. */
export class Meter {
  readonly #gate: Pick<Gate, 'get'>
  readonly #folder: string
  readonly #requests = new WeakMap<Subject, Usage[]>()

  constructor(ctx: Context, gate: Pick<Gate, 'get'>, folder: string) {
    this.#gate = gate
    this.#folder = folder
    followUsage(ctx, (session, usage) => this.#hear(session, rootIdOf(ctx, session), usage))
  }

  requestsOf(subject: Subject): readonly Usage[] {
    const requests = this.#requests.get(subject) ?? [...this.#ofSubagents(subject.id), ...this.#logged(subject.id)]
    this.#requests.set(subject, requests)
    return requests
  }

  #hear(session: Session, rootId: string, usage: Usage): void {
    const conversation = this.#gate.get(rootId)
    if (!conversation?.history.activated) return
    this.#requests.get(conversation)?.push(usage)
    if (session.id === rootId) return
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
    // The line break comes first, so a line that a crash cut short spoils no other.
    appendFileSync(this.#fileOf(rootId), `\n${JSON.stringify(usage)}`, { mode: 0o600 })
  }

  #logged(id: string): Usage[] {
    const session = this.#gate.get(id)?.agent.session
    const fold = new UsageFold()
    return session ? ownEvents(session).flatMap((event) => fold.add(event) ?? []) : []
  }

  #ofSubagents(id: string): Usage[] {
    const text = existsSync(this.#fileOf(id)) ? readFileSync(this.#fileOf(id), 'utf8') : ''
    return text.split('\n').flatMap((line) => parseJson(Line, line) ?? [])
  }

  #fileOf(id: string): string {
    return join(this.#folder, `${encodeURIComponent(id)}.subagents.jsonl`)
  }
}

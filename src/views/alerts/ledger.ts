// What one target has been told: `alerts-v1/<hash of the target>.json`, shared by every DSH on this home.
import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { sayFailure } from '../../platform/host/row.ts'
import { stateFolder } from '../../platform/system/dsh-home.ts'
import { namesIn, parseJson, readText, replaceFile } from '../../platform/system/files.ts'
import { sha256 } from '../../platform/system/hash.ts'
import { withLock } from '../../platform/system/lock.ts'
import { Problem } from '../../wire/alerts/problem.ts'
import type { Target } from '../../wire/alerts/target.ts'

const MAX_ALERTS = 1000

/** With no `retryAt` it was delivered, given up or passed over. */
const Tried = z.object({ key: z.string(), tries: z.number(), retryAt: z.number().optional() })
export type Tried = z.infer<typeof Tried>

const Told = z.object({
  version: z.literal(1),
  /** When the target was first set. It is told of nothing earlier. */
  since: z.number(),
  alerts: z.array(Tried),
  /** Of the last try, if it failed. */
  failure: Problem.extend({ time: z.number() }).optional().catch(undefined),
})
export type Told = z.infer<typeof Told>

/** A new secret does not make a new target. */
export const targetId = ({ kind, url, chatId }: Target): string =>
  sha256(JSON.stringify([kind, url, chatId])).slice(0, 16)

const folder = (): string => join(stateFolder(), 'alerts-v1')

/** Of every target that was ever set on this home. */
export function storedTargetIds(): string[] {
  return namesIn(folder()).flatMap((name) => /^([\da-f]+)\.json$/.exec(name)?.[1] ?? [])
}

export class Ledger {
  readonly #folder = folder()
  readonly #file: string
  readonly #blank: Told
  /** What a full disk would not take. Without it, each look at the goal would send its alert again. */
  #unsaved: Told | undefined

  /** `since` counts only where no earlier one is stored. */
  constructor(id: string, since: number) {
    this.#file = join(this.#folder, `${id}.json`)
    this.#blank = { version: 1, since, alerts: [] }
  }

  async read(): Promise<Told> {
    return (await this.#stored()) ?? this.#blank
  }

  /** No other DSH reads it for a change while `change` runs, so two cannot both find an alert unsent. */
  async update(signal: AbortSignal, change: (told: Told) => Told | Promise<Told>): Promise<Told> {
    await mkdir(this.#folder, { recursive: true, mode: 0o700 }).catch(() => undefined)
    return withLock(`${this.#file}.lock`, signal, async () => {
      const before = await this.#stored()
      const after = await change(before ?? this.#blank)
      if (after !== before) await this.#save({ ...after, alerts: after.alerts.slice(-MAX_ALERTS) })
      return after
    })
  }

  async #stored(): Promise<Told | undefined> {
    return this.#unsaved ?? parseJson(Told, await readText(this.#file))
  }

  async #save(told: Told): Promise<void> {
    this.#unsaved = told
    try {
      await replaceFile(this.#file, JSON.stringify(told), 0o600)
      this.#unsaved = undefined
    } catch (error) {
      sayFailure('Noting an alert', error)
    }
  }
}

// A conversation's check and budget on disk, format 1. They lie outside the workspace, out of the model's reach.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { parseJson, replacePrivateFileSync } from '../../platform/system/files.ts'
import { Failure } from '../../wire/failure.ts'
import { CheckResult } from '../../wire/report/goal-record.ts'
import { Limits } from './limits.ts'

/** A term that no turn or check has `used` yet passes on to the next goal. So it can be set before /loopx. */
const Check = z.object({
  /** Null after `off`, which keeps the agent's from being pinned. */
  command: z.string().nullable(),
  by: z.enum(['person', 'agent']),
  folder: z.string(),
  used: z.boolean(),
})
export type Check = z.infer<typeof Check>

const Budget = z.object({ limits: Limits, used: z.boolean() })

/** It holds for as long as its `basis` does. It keeps the terms of its time, which the next goal's may have replaced since. */
const Verdict = CheckResult.extend({ basis: z.string(), check: Check.optional(), budget: Budget.optional() })
export type Verdict = z.infer<typeof Verdict>

const Terms = z.object({
  version: z.literal(1),
  /** Where in the log the goal began that these were last applied to. */
  goalSeq: z.number().optional(),
  check: Check.optional(),
  /** In place of the `budget` setting. */
  budget: Budget.optional(),
  verdict: Verdict.optional(),
})
export type Terms = z.infer<typeof Terms>

export class TermsStore {
  readonly #folder: string

  constructor(folder: string) {
    this.#folder = folder
  }

  /** Throws for a file that cannot be read: going on would drop a budget in silence. */
  read(sessionId: string): Terms {
    const file = this.#fileOf(sessionId)
    const terms = existsSync(file) ? parseJson(Terms, readFileSync(file, 'utf8').trim()) : { version: 1 as const }
    if (terms) return terms
    const hint = `Delete loopx-plugin/terms-v1/${encodeURIComponent(sessionId)}.json in DSH_HOME, and set them again.`
    throw new Failure('terms_damaged', "This conversation's check and budget cannot be read.", hint)
  }

  write(sessionId: string, terms: Terms): void {
    replacePrivateFileSync(this.#fileOf(sessionId), JSON.stringify(terms), { flush: true })
  }

  #fileOf(sessionId: string): string {
    return join(this.#folder, `${encodeURIComponent(sessionId)}.json`)
  }
}

/** The terms as they apply to the goal that began at `goalSeq`, or with undefined to the next one. */
export function termsFor(stored: Terms, goalSeq: number | undefined): Terms {
  if (goalSeq !== undefined && stored.goalSeq === goalSeq) return stored
  const { check, budget } = stored
  return {
    version: 1,
    goalSeq,
    check: check?.by === 'person' && !check.used ? check : undefined,
    budget: budget?.used ? undefined : budget,
  }
}

export function markUsed(terms: Terms): Terms {
  const { check, budget } = terms
  return { ...terms, check: check && { ...check, used: true }, budget: budget && { ...budget, used: true } }
}

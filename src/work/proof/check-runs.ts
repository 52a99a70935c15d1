// Runs a goal's check, and turns what it printed into a result that is safe to keep and to show.
import { join } from 'node:path'
import type { Goal } from '../../goal/goal.ts'
import { goalFolder } from '../../goal/paths.ts'
import { findWayToOriginal } from '../../platform/copies/leaks.ts'
import type { Repository } from '../../platform/git/git.ts'
import type { Edit } from '../../platform/git/versions.ts'
import type { Sandbox } from '../../platform/host/shell.ts'
import { stateFolder } from '../../platform/system/dsh-home.ts'
import { replaceFile } from '../../platform/system/files.ts'
import { sha256 } from '../../platform/system/hash.ts'
import type { CheckResult } from '../../wire/report/report.ts'
import type { RunName } from '../../wire/report/verdict.ts'
import { withoutPlaces } from '../../wire/sameness.ts'
import { countTests } from './output/counts.ts'
import { failedTestsIn, failuresIn } from './output/failures.ts'
import { type Check, findMissingCommand, type RawRun, runCheck } from './run/check.ts'
import { runWithFilesPutBack } from './run/put-back.ts'

const MAX_EXCERPT_CHARS = 4000

export interface Run {
  result: CheckResult
  /** The whole output, redacted. Empty if it could not be. */
  output: string
}

export type Redact = (text: string) => Promise<string | undefined>

export const outputFolderOf = ({ sessionId, seq }: Goal): string => goalFolder(stateFolder(), sessionId, seq)

/** By the names of the tests that failed, or for any other check by what it says. */
export function digestOfFailures({ result, output }: Run): string {
  const tests = failedTestsIn(output).toSorted()
  const isCounted = tests.length > 0 && result.counts && !result.counts.partial
  return sha256(JSON.stringify(isCounted ? tests : [result.exitCode, withoutPlaces(result.output ?? '')])).slice(0, 12)
}

export class CheckRuns {
  readonly check: Check
  readonly #sandbox: Sandbox
  readonly #redact: Redact
  readonly #outputFolder: string

  constructor(check: Check, sandbox: Sandbox, redact: Redact, outputFolder: string) {
    this.check = check
    this.#sandbox = sandbox
    this.#redact = redact
    this.#outputFolder = outputFolder
  }

  async isCommandMissing(): Promise<boolean> {
    return (await findMissingCommand(this.#sandbox, this.check)) !== undefined
  }

  findWayToOriginal(original: string, copy: string): Promise<string | undefined> {
    const { check } = this
    return findWayToOriginal({ original, copy, check, sandbox: this.#sandbox, signal: check.signal })
  }

  async inProject(name: RunName | 'setup'): Promise<Run> {
    return this.#keep(name, await runCheck(this.#sandbox, this.check))
  }

  /** Leaves the project as it is. Undefined where the check cannot be run that way. */
  async withFilesPutBack(name: RunName, repository: Repository, edits: readonly Edit[]): Promise<Run | undefined> {
    const raw = await runWithFilesPutBack(this.#sandbox, this.check, repository, edits)
    return raw && this.#keep(name, raw)
  }

  async #keep(name: string, { exitCode, timedOut, output: raw }: RawRun): Promise<Run> {
    const outcome = exitCode === 0 && !timedOut ? 'passed' : 'failed'
    const result: CheckResult = { outcome, time: Date.now(), exitCode, timedOut, counts: countTests(raw) }
    // Redacted first: a cut can leave a secret too short to be known.
    const output = raw.trim() ? await this.#redact(raw) : ''
    this.check.signal.throwIfAborted()
    if (output === undefined) return { result, output: '' }
    const file = join(this.#outputFolder, `output-${name}.txt`)
    // A full disk costs the file, and not the result.
    const outputFile = await replaceFile(file, output, 0o600).then(
      () => file,
      () => undefined,
    )
    return { result: { ...result, output: failuresIn(output, MAX_EXCERPT_CHARS).trimEnd(), outputFile }, output }
  }
}

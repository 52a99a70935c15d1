import { type DoctorCheck, type Finding, RUNTIME_CHECKS } from '../../platform/runtime/checks.ts'
import type { CallContext } from '../../platform/runtime/python/interpreter.ts'
import { asFailure, wordHint } from '../../wire/failure.ts'
import { errorsCheck } from './errors.ts'
import { observerCheck } from './observer.ts'
import { type CommandResult, forTerminal, IN_TERMINAL } from './output.ts'
import { profilesCheck } from './profiles.ts'

/** In the order shown. A feature with something to check adds it here. */
export const CHECKS: readonly DoctorCheck[] = [...RUNTIME_CHECKS, profilesCheck, observerCheck, errorsCheck]

/** A finding as it is printed. */
interface CheckReport {
  id: string
  status: Finding['status']
  detail: string
  cure?: string
  code?: string
}

async function runCheck({ id, run }: DoctorCheck, context: CallContext): Promise<CheckReport> {
  try {
    const finding = await run(context)
    return 'cure' in finding ? { id, ...finding, cure: wordHint(finding.cure, IN_TERMINAL) } : { id, ...finding }
  } catch (error) {
    context.signal?.throwIfAborted()
    const { code, message, hint } = forTerminal(asFailure(error), IN_TERMINAL)
    return { id, status: 'fail', detail: message, cure: hint, code }
  }
}

function describeReport({ id, status, detail, cure, code }: CheckReport, width: number): string[] {
  const head = `${status.padEnd(8)}${id.padEnd(width)}`
  const lines = [...detail.split('\n'), ...(cure ? [`${cure} [${code}]`] : [])]
  return lines.map((line, index) => `${index === 0 ? head : ' '.repeat(head.length)}${line}`)
}

/** One broken check never hides the others. Warnings do not fail the run. */
export async function runDoctor(checks: readonly DoctorCheck[], context: CallContext): Promise<CommandResult> {
  const results = await Promise.all(checks.map((check) => runCheck(check, context)))
  const failed = results.filter(({ status }) => status === 'fail').length
  const width = Math.max(...results.map(({ id }) => id.length)) + 2
  const verdict = failed === 0 ? 'No check failed.' : `${failed} of ${results.length} checks failed.`
  const lines = [...results.flatMap((result) => describeReport(result, width)), '', verdict]
  return { ok: failed === 0, data: { checks: results }, lines }
}

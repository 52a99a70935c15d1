import { Failure, type HintWording } from '../../wire/failure.ts'

export interface CommandResult {
  ok: boolean
  /** For --json. */
  data: object
  /** For people. */
  lines: string[]
}

/** How cures read in a terminal, unless a command has a wording of its own. */
export const IN_TERMINAL: HintWording = { retry: 'dsh-loopx init', offerWheelhouse: true }

/** In the user's own terminal, an unexpected error may show the detail that DSH's log must not. */
export function forTerminal(failure: Failure, wording: HintWording): Failure {
  const { code, message, cause } = failure
  if (code !== 'internal' || !(cause instanceof Error)) return new Failure(code, message, failure.hintFor(wording))
  const report = 'Try again. If it happens again, report it with the output of `dsh-loopx doctor`.'
  return new Failure(code, `Unexpected error: ${cause.message}.`, report)
}

/** One line for each step, on a terminal only: a script gets the result alone. */
export function progressOn(stream: Pick<NodeJS.WriteStream, 'isTTY' | 'write'>): (step: string) => void {
  return (step) => {
    if (stream.isTTY) stream.write(`${step}...\n`)
  }
}

export function usageFailure(message: string, topic = ''): Failure {
  return new Failure('usage', message, `See dsh-loopx ${topic && `${topic} `}--help.`)
}

import { Failure } from '../shared/failure.ts'

/** A cure written for DSH's chat, as it reads in a terminal. `command` is the one to try again. */
export function terminalHint(hint: string, command = 'init'): string {
  return hint.replaceAll('/loopx-init', `dsh-loopx ${command}`)
}

/** In the user's own terminal, an unexpected error may show the detail that DSH's log must not. */
export function forTerminal(failure: Failure, command: string): Failure {
  const { code, message, hint, cause } = failure
  if (code !== 'internal' || !(cause instanceof Error)) return new Failure(code, message, terminalHint(hint, command))
  const report = 'Try again. If it happens again, report it with the output of `dsh-loopx doctor`.'
  return new Failure(code, `Unexpected error: ${cause.message}.`, report)
}

/** One line for each step, on a terminal only: a script gets the result alone. */
export function progressOn(stream: Pick<NodeJS.WriteStream, 'isTTY' | 'write'>): (step: string) => void {
  return (step) => {
    if (stream.isTTY) stream.write(`${step}...\n`)
  }
}

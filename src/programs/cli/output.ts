import { Failure, type HintWording } from '../../wire/failure.ts'

export const EXIT = { ok: 0, failed: 1, usage: 2, needsLook: 3, notDone: 4 }

export interface CommandResult {
  ok: boolean
  /** For a command that ends with a goal's verdict. */
  exitCode?: number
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

const STEERING = /(?!\n)[\p{Cc}\p{Bidi_Control}]/gu

/** Whatever we print passes this, since the model or the project may have written part of it. */
export const printable = (text: string): string => text.replace(STEERING, ' ')

/** `JSON.stringify` leaves the 8-bit controls as they are. */
export function printableJson(body: object): string {
  return JSON.stringify(body).replace(STEERING, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

/** For the person, beside the result. */
export function tell(...lines: string[]): void {
  if (lines.length > 0) console.error(printable(lines.join('\n')))
}

export function usageFailure(message: string, topic = ''): Failure {
  return new Failure('usage', message, `See dsh-loopx ${topic && `${topic} `}--help.`)
}

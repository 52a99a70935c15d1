/** What a cure depends on, apart from the fault: where it is read, and what was being done. */
export interface HintWording {
  /** The command that repairs LoopX or tries again. */
  retry: string
  /** A wheelhouse is no cure when it is the thing being made. */
  offerWheelhouse: boolean
}

export type Hint = string | ((wording: HintWording) => string)

const IN_CHAT: HintWording = { retry: '/loopx-init', offerWheelhouse: true }

export const wordHint = (hint: Hint, wording: HintWording): string => (typeof hint === 'string' ? hint : hint(wording))

/** A fault that a person can act on. Its text is safe to show anywhere: no child output, credential or home path. */
export class Failure extends Error {
  override readonly name = 'Failure'
  /** Stable, for programs; docs/errors.md lists them. */
  readonly code: string
  /** What to do about it, as it reads in DSH. */
  readonly hint: string
  readonly #hint: Hint

  constructor(code: string, message: string, hint: Hint, options?: ErrorOptions) {
    super(message, options)
    this.code = code
    this.hint = wordHint(hint, IN_CHAT)
    this.#hint = hint
  }

  hintFor(wording: HintWording): string {
    return wordHint(this.#hint, wording)
  }

  /** The cause and the cure on one line. */
  get line(): string {
    return `${this.message} ${this.hint} [${this.code}]`
  }
}

let unexpectedErrorListener: ((error: unknown) => void) | undefined

/** Names the one listener that hears each error which `asFailure` calls unexpected. It must not throw. */
export function onUnexpectedError(listener: (error: unknown) => void): void {
  unexpectedErrorListener = listener
}

/** Any thrown value as a Failure. A stranger's message may hold paths or secrets, so only its kind is kept. */
export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error
  if (['ENOSPC', 'EDQUOT'].includes((error as NodeJS.ErrnoException | undefined)?.code ?? '')) {
    return new Failure('disk_full', 'The disk is full.', 'Make room; work goes on by itself when there is some.', {
      cause: error,
    })
  }
  unexpectedErrorListener?.(error)
  const kind = error instanceof Error ? ((error as NodeJS.ErrnoException).code ?? error.name) : typeof error
  const hint = 'Restart DSH. If it happens again, report it with the output of `dsh-loopx doctor`.'
  return new Failure('internal', `Unexpected error (${kind}).`, hint, { cause: error })
}

/** Asks without `asFailure`, which would log an error that the caller may yet explain. */
export function hasFailureCode(error: unknown, ...codes: string[]): error is Failure {
  return error instanceof Failure && codes.includes(error.code)
}

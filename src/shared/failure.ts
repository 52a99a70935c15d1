/** A fault that a person can act on. Its text is safe to show anywhere: no child output, credential or home path. */
export class Failure extends Error {
  override readonly name = 'Failure'
  /** Stable, for programs; docs/errors.md lists them. */
  readonly code: string
  /** What to do about it. */
  readonly hint: string

  constructor(code: string, message: string, hint: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
    this.hint = hint
  }

  /** The cause and the cure on one line. */
  get line(): string {
    return `${this.message} ${this.hint} [${this.code}]`
  }
}

/** Any thrown value as a Failure. A stranger's message may hold paths or secrets, so only its kind is kept. */
export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error
  const kind = error instanceof Error ? ((error as NodeJS.ErrnoException).code ?? error.name) : typeof error
  const hint = 'Restart DSH. If it happens again, report it with the output of `dsh-loopx doctor`.'
  return new Failure('internal', `Unexpected error (${kind}).`, hint, { cause: error })
}

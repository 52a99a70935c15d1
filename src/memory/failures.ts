import { Failure } from '../wire/failure.ts'

/** The cure for each fault that memory finds on this side of the pipe. */
export const CURES = {
  logs_unlisted: "Check the permissions of DSH's sessions folder; DSH's terminal may say more.",
  memory_closed: 'Try again in a moment.',
  memory_late: 'Nothing is lost. If this goes on, give the machine less to do.',
  memory_paused: 'It tries again by itself within ten minutes.',
  memory_protocol: 'Restart DSH.',
  memory_stopped: 'It starts afresh at the next use. If this goes on, run `dsh-loopx doctor`.',
  too_large: 'Use a shorter text.',
  bad_request: 'Type /remember [--project | --global | --conversation] <text>.',
} as const

export function memoryFailure(code: keyof typeof CURES, message: string): Failure {
  return new Failure(code, message, CURES[code])
}

// DSH wants every route by name at its start. The build replaces this file with its value, so that the schemas wait.
import { CALLS, type CallName } from '../../wire/board/wire.ts'

export const CALL_NAMES = Object.keys(CALLS) as CallName[]

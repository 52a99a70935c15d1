// The shadow observer's environment variables, as the observer, /loopx-status and the doctor all read them.
import { Failure } from '../failure.ts'
import { parseObject } from '../text.ts'
import { isPublicSafe } from './public-safety.ts'

export const OBSERVER_PREFIX = 'LOOPX_DSH_SHADOW_OBSERVER_'
export const MAX_BUFFER_BOUND = 65_536
/** The folder of a state root in which LoopX looks for ledgers. */
export const LEDGER_FOLDER = 'reliability_diagnostics'
/** LoopX's pattern for an id. */
export const ID = /^[A-Za-z0-9][\w.:-]{0,120}$/

const DEFAULT_BUFFER_BOUND = 256
const ID_RULE = 'up to 121 letters, digits and _ . : - that start with a letter or digit'
const FULL_PATH = /^(~$|~?[\\/]|[A-Za-z]:[\\/])/
const IDENTITY_FIELDS = [
  'worker_id',
  'model_id',
  'task_id',
  'environment_id',
  'tools_id',
  'budget_id',
  'adapter_revision',
  'observer_revision',
]

export interface ObserverConfig {
  goalId: string
  sessionId: string
  runIdentity: Record<string, string>
  /** A full path, or one that starts with `~`. */
  ledgerDir: string | undefined
  bufferBound: number
}

/** Undefined when no variable is set. Throws `bad_setting`, naming each wrong variable and never its value. */
export function observerConfig(env: Record<string, string | undefined>): ObserverConfig | undefined {
  const typed = (name: string): string | undefined =>
    env[OBSERVER_PREFIX + name]
      ?.trim()
      .replace(/^(["'])(.*)\1$/s, '$2')
      .trim() || undefined
  const names = ['GOAL_ID', 'SESSION_ID', 'RUN_IDENTITY_JSON', 'LEDGER_DIR', 'BUFFER_BOUND']
  const values = names.map(typed)
  if (values.every((value) => value === undefined)) return undefined

  const [goalId = '', sessionId = '', identity = '', ledgerDir, bound = `${DEFAULT_BUFFER_BOUND}`] = values
  const faults = [
    idFault(goalId),
    idFault(sessionId),
    identityFault(identity),
    ledgerDir !== undefined && !FULL_PATH.test(ledgerDir) && 'is not a full path',
    !(/^[1-9]\d*$/.test(bound) && Number(bound) <= MAX_BUFFER_BOUND) &&
      `is not a whole number from 1 to ${MAX_BUFFER_BOUND}`,
  ].flatMap((fault, at) => (fault ? [`${OBSERVER_PREFIX}${names[at]} ${fault}.`] : []))
  if (faults.length > 0) {
    const hint = `Correct that and restart DSH, or unset every ${OBSERVER_PREFIX}* variable.`
    throw new Failure('bad_setting', faults.join(' '), hint)
  }
  return { goalId, sessionId, runIdentity: JSON.parse(identity), ledgerDir, bufferBound: Number(bound) }
}

function idFault(value: unknown): string | undefined {
  if (value === undefined || value === '') return 'is not set'
  if (typeof value !== 'string' || !ID.test(value)) return `is not an id (${ID_RULE})`
  return isPublicSafe(value) ? undefined : 'looks like a credential'
}

function identityFault(text: string): string | undefined {
  if (!text) return 'is not set'
  const identity = parseObject(text)
  if (!identity) return 'is not a JSON object (did the shell remove its quotes?)'
  const missing = IDENTITY_FIELDS.filter((field) => !(field in identity))
  if (missing.length > 0) return `lacks ${missing.join(', ')}`
  if (Object.keys(identity).length > IDENTITY_FIELDS.length) return `may hold only ${IDENTITY_FIELDS.join(', ')}`
  const wrong = IDENTITY_FIELDS.find((field) => idFault(identity[field]))
  return wrong && `has a field, ${wrong}, that ${idFault(identity[wrong])}`
}

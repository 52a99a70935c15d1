// Turns a row's value into what the form shows, and back. The page never gets an alert target's URL or secrets.

import { createHmac, randomBytes } from 'node:crypto'
import type { z } from 'zod'
import type { RowSettings } from '../../platform/saved-settings/store.ts'
import { asTyped } from '../../wire/alerts/kinds.ts'
import type { Target } from '../../wire/alerts/target.ts'
import { formatExactSpan, parseSpan } from '../../wire/format.ts'
import type { SettingKey } from '../../wire/settings/fields.ts'
import type { FormValue, Problem, ShownSetting, ShownTarget, TargetForm } from '../../wire/settings/wire.ts'

const NO_LIMIT = /^(0|off|none|never|for\s*ever|关闭?|不限|永不|永远)$/i

const MAX_TYPED_CHARS = 2000

export interface NamedModel {
  provider?: string | undefined
  model: string
}

export interface Reading {
  /** What the file is to hold. Undefined brings back the default. */
  value?: unknown
  /** The same, as the row reads it. */
  parsed?: unknown
  problems: Problem[]
}

export const modelName = ({ provider, model }: NamedModel): string => (provider ? `${provider}/${model}` : model)

export function shownValue(row: RowSettings, key: SettingKey): ShownSetting['value'] {
  const value = row.current[key]
  switch (key) {
    case 'budget':
    case 'queueBudget': {
      const given = row.given(key)
      return given === false || given === 0 ? 'off' : String(given ?? '')
    }
    case 'maxRunningGoals':
      return String(value)
    case 'answerTimeoutMs':
      return value ? formatExactSpan(value as number, 'en') : 'off'
    case 'fallbackModels':
      return (value as NamedModel[]).map(modelName).join(', ')
    case 'targets':
      return (value as Target[]).map(showTarget)
    default:
      return value as string | boolean
  }
}

/** The row's own schema has the last word. */
export function readTyped(row: RowSettings, key: SettingKey, typed: FormValue): Reading {
  const { value, problems } = asConfigValue(row, key, typed)
  if (problems.length > 0) return { problems }
  const { data, error } = row.parse(key, value)
  if (data) return { value, parsed: data[key], problems: [] }
  return { problems: error.issues.map((issue) => problemOf(key, issue, typed)) }
}

function asConfigValue(row: RowSettings, key: SettingKey, typed: FormValue): Reading {
  if (Array.isArray(typed) !== (key === 'targets')) return { problems: [{ key, why: 'invalid' }] }
  if (Array.isArray(typed)) return withKeptSecrets(typed, row.current.targets as Target[])
  if (typeof typed === 'boolean') return { value: typed, problems: [] }
  if (typed.length > MAX_TYPED_CHARS) return { problems: [{ key, why: 'too_long' }] }
  return { value: readText(key, typed), problems: [] }
}

function readText(key: SettingKey, typed: string): unknown {
  const text = asTyped(typed)
  if (!text) return undefined
  if (key === 'maxRunningGoals') return /^\d+$/.test(text) ? Number(text) : text
  // What is no duration goes on as text, for the schema to refuse.
  if (key === 'answerTimeoutMs') return NO_LIMIT.test(text) ? 0 : (parseSpan(text) ?? text)
  return key === 'fallbackModels' ? (text.match(/[^\s,;、"'“”‘’[\]]+/g) ?? undefined) : text
}

function problemOf(key: SettingKey, { path, code }: z.core.$ZodIssue, typed: FormValue): Problem {
  const [, target, field] = path
  if (!Array.isArray(typed) || typeof target !== 'number' || typeof field !== 'string') return { key, why: 'invalid' }
  if (code === 'too_big') return { key, why: 'too_long', target, field }
  const isBlank = !asTyped(String(Object(typed[target])[field] ?? ''))
  return { key, why: isBlank ? 'missing' : 'invalid', target, field }
}

const SECRET_FIELDS = ['url', 'secret', 'token'] as const
/** With a plain hash, the page could test guesses at a secret. */
const NAMING_KEY = randomBytes(32)

export function nameOf({ kind, url, secret, token, chatId }: Target): string {
  return createHmac('sha256', NAMING_KEY)
    .update(JSON.stringify([kind, url, secret, token, chatId]))
    .digest('hex')
}

function showTarget(target: Target): ShownTarget {
  const { kind, secret, token, chatId = '' } = target
  return { savedAs: nameOf(target), kind, url: null, secret: secret ? null : '', token: token ? null : '', chatId }
}

/** Fills in what the form says to keep. A secret stays with its URL and kind, so it cannot be sent anywhere new. */
function withKeptSecrets(forms: TargetForm[], saved: Target[]): { value: object[]; problems: Problem[] } {
  const problems: Problem[] = []
  const value = forms.map(({ savedAs, ...form }, target) => {
    const source = saved.find((each) => nameOf(each) === savedAs && each.kind === form.kind && form.url === null)
    const fields: Record<string, unknown> = { ...form }
    for (const field of SECRET_FIELDS.filter((each) => form[each] === null)) {
      if (!source) problems.push({ key: 'targets', why: 'retype', target, field })
      fields[field] = source?.[field]
    }
    return Object.fromEntries(Object.entries(fields).filter(([, text]) => text))
  })
  return { value, problems }
}

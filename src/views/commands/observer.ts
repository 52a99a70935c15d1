// What LoopX makes of the shadow observer's ledger, in words, for /loopx-status and the doctor.

import { basename, dirname, resolve } from 'node:path'
import { type Diagnostics, readDiagnostics } from '../../platform/loopx/diagnostics.ts'
import type { Project } from '../../platform/loopx/types.ts'
import { type Env, expandHome } from '../../platform/system/environment.ts'
import { asFailure } from '../../wire/failure.ts'
import { failureLine } from '../../wire/failure-line.ts'
import { formatSpan } from '../../wire/format.ts'
import type { Language } from '../../wire/language.ts'
import { LEDGER_FOLDER, type ObserverConfig, observerConfig } from '../../wire/observer/config.ts'
import { OBSERVER_WORDS } from './observer-words.ts'

export interface ObserverReading {
  text: string
  /** Present when something deserves a look. */
  advice?: string | undefined
}

export async function readObserver(
  project: Project,
  config: ObserverConfig,
  env: Env,
  language: Language = 'en',
): Promise<ObserverReading> {
  const words = OBSERVER_WORDS[language]
  const folder = config.ledgerDir && resolve(expandHome(config.ledgerDir, env))
  if (folder && basename(folder) !== LEDGER_FOLDER) return words.wrongFolder
  const query = { goalId: config.goalId, now: Date.now(), stateRoot: folder && dirname(folder) }
  const found = await readDiagnostics(project, query)
  if (typeof found === 'string') return words[found]
  return { text: describe(found, language), advice: adviceOn(found, language) }
}

function describe({ integrity, evidence, stall, repetition, recovery }: Diagnostics, language: Language): string {
  const words = OBSERVER_WORDS[language]
  const reasons = integrity.reason_codes.length > 0 ? ` (${integrity.reason_codes.join(', ')})` : ''
  return [
    words.receipt(integrity.status + reasons, evidence.observed_event_count),
    words.stall(stall.detected && formatSpan(stall.last_event_age_ms, language)),
    words.repetition(repetition.detected && repetition.longest_tool_run),
    words.errors(recovery.recovered_error_count, recovery.unrecovered_error_count),
  ].join(' ')
}

function adviceOn({ integrity, stall, repetition, recovery }: Diagnostics, language: Language): string | undefined {
  const { advice, startAfresh, look } = OBSERVER_WORDS[language]
  if (integrity.status !== 'valid') {
    return Object.entries(advice).find(([code]) => integrity.reason_codes.includes(code))?.[1] ?? startAfresh
  }
  return stall.detected || repetition.detected || recovery.unrecovered_error_count > 0 ? look : undefined
}

/** The observer's line in /loopx-status. Undefined while it is off. Never rejects. */
export async function observerLine(
  project: Project,
  sessionId: string,
  env: Env,
  language: Language = 'en',
): Promise<string | undefined> {
  const words = OBSERVER_WORDS[language]
  try {
    const config = observerConfig(env)
    if (!config) return undefined
    if (config.sessionId !== sessionId) return words.line(words.elsewhere(sessionId))
    const { text, advice } = await readObserver(project, config, env, language)
    return words.line(advice ? `${text} ${advice}` : text)
  } catch (error) {
    return words.line(failureLine(asFailure(error), language))
  }
}

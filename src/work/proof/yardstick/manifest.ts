// package.json, which holds the check's scripts and a runner's settings beside the work.
import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { matchesPattern, soundsLikeCheck } from '../../../goal/file-names.ts'
import { parseJson } from '../../../platform/system/files.ts'
import type { ScriptCall } from './words.ts'

const Fields = z.record(z.string(), z.unknown())
type Fields = z.infer<typeof Fields>

const RUNNER_FIELDS = ['jest', 'mocha', 'ava', 'tap', 'c8', 'nyc', 'jest-junit']
/** What `npm init` writes. */
const NO_TEST_YET = /^echo .*no test specified/

/** How the check comes to a script: by its name, as a hook or by a pattern, or in each package of a workspace. */
export type Route = 'name' | 'hook' | 'pattern' | 'workspace'

export interface Manifest {
  fields: Fields
  scripts: Map<string, string>
  /** `main`, `bin` and `exports`: the package's own programs. */
  entries: string[]
}

export function parseManifest(text: string | undefined): Manifest | undefined {
  const fields = parseJson(Fields, text?.replace(/^\uFEFF/, '') ?? '')
  if (!fields) return undefined
  const scripts = Object.entries(Fields.safeParse(fields.scripts).data ?? {}).flatMap(([name, script]) =>
    typeof script === 'string' && !NO_TEST_YET.test(script) ? [[name, script] as const] : [],
  )
  return { fields, scripts: new Map(scripts), entries: stringsIn([fields.main, fields.bin, fields.exports]) }
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return value && typeof value === 'object' ? Object.values(value).flatMap(stringsIn) : []
}

export const runnerSettingsOf = ({ fields }: Manifest): string =>
  JSON.stringify(RUNNER_FIELDS.map((name) => fields[name]))

export interface ManifestUse {
  scripts: ReadonlyMap<string, Route>
  /** The runner's settings go back too. */
  withSettings: boolean
  /** Its tests are all new, and the second run removes them. */
  losesAllTests: boolean
}

/** The end's text with the start's yardstick. Undefined where that is the same. */
export function mergeManifest(
  start: Manifest | undefined,
  end: Manifest,
  use: ManifestUse,
): { text: string; scriptChanged: boolean } | undefined {
  const old = start?.scripts ?? new Map<string, string>()
  const scripts: Fields = { ...Fields.safeParse(end.fields.scripts).data }
  const changed = [...use.scripts].filter(([name]) => old.get(name) !== end.scripts.get(name))
  const undone = changed.filter(
    ([name, route]) =>
      old.has(name) ||
      (route === 'hook' && old.has(name.replace(/^(?:pre|post)/, ''))) ||
      (route === 'pattern' && use.withSettings),
  )
  for (const [name] of undone) scripts[name] = old.get(name)
  // A runner that finds no test fails, and so does a workspace that misses a script.
  const idle = changed.filter(
    ([name, route]) => route === 'workspace' && use.losesAllTests && !old.has(name) && soundsLikeCheck(name),
  )
  for (const [name] of idle) scripts[name] = 'exit 0'
  const settings = RUNNER_FIELDS.filter(
    (name) => use.withSettings && !isDeepStrictEqual(start?.fields[name], end.fields[name]),
  )
  if (undone.length + idle.length + settings.length === 0) return undefined
  const merged = { ...end.fields, scripts, ...Object.fromEntries(settings.map((name) => [name, start?.fields[name]])) }
  return { text: `${JSON.stringify(merged, null, 2)}\n`, scriptChanged: undone.length > 0 }
}

/** The scripts that a call runs, in order. */
export function routesTo({ names, packages }: ScriptCall, scripts: ReadonlyMap<string, string>): [string, Route][] {
  const matched = names.flatMap((name): [string, Route][] => {
    if (!name.includes('*')) return [[name, packages?.length === 0 ? 'workspace' : 'name']]
    return [...scripts.keys()].filter((each) => matchesPattern(name, each)).map((each) => [each, 'pattern'])
  })
  return matched
    .filter(([name]) => scripts.has(name))
    .flatMap(([name, route]): [string, Route][] => [
      [`pre${name}`, 'hook'],
      [name, route],
      [`post${name}`, 'hook'],
    ])
    .filter(([name]) => scripts.has(name))
}

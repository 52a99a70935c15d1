// `dsh-loopx doctor`: the checks that are not the runtime's, and the run of them all.
import { join } from 'node:path'
import { z } from 'zod'
import manifest from '../../../package.json' with { type: 'json' }
import { readUnsupported } from '../../platform/host/support.ts'
import { type DoctorCheck, type Finding, RUNTIME_CHECKS } from '../../platform/runtime/checks.ts'
import { createRuntime } from '../../platform/runtime/index.ts'
import type { CallContext } from '../../platform/runtime/python.ts'
import { dshHome } from '../../platform/system/dsh-home.ts'
import type { Env } from '../../platform/system/environment.ts'
import { errorLogFiles } from '../../platform/system/error-log.ts'
import { namesIn, parseJson, readText } from '../../platform/system/files.ts'
import { readObserver } from '../../views/commands/observer.ts'
import { asFailure, wordHint } from '../../wire/failure.ts'
import { describeUnsupported } from '../../wire/features.ts'
import { OBSERVER_PREFIX, observerConfig } from '../../wire/observer/config.ts'
import { type CommandResult, forTerminal, IN_TERMINAL } from './output.ts'

const ProfileManifest = z.object({ dsh: z.object({ profile: z.object({ bundles: z.array(z.unknown()) }) }) })
const PackageManifest = z.object({ version: z.string() })

export interface Profile {
  name: string
  /** Of the plugin; undefined when its files are missing. */
  version: string | undefined
}

const profilesDir = (env: Env): string => join(dshHome(env), 'profiles')

/** Read from the profiles' files, so that DSH need not be installed. */
export async function profilesWithPlugin(env: Env): Promise<Profile[]> {
  const profiles: Profile[] = []
  for (const name of namesIn(profilesDir(env)).sort()) {
    const read = (...folder: string[]): Promise<string | undefined> =>
      readText(join(profilesDir(env), name, ...folder, 'package.json'))
    if (!parseJson(ProfileManifest, await read())?.dsh.profile.bundles.includes(manifest.name)) continue
    profiles.push({ name, version: parseJson(PackageManifest, await read('node_modules', manifest.name))?.version })
  }
  return profiles
}

export const profilesCheck: DoctorCheck = {
  id: 'profiles',
  async run({ env }) {
    const profiles = await profilesWithPlugin(env)
    if (profiles.length === 0) {
      const cure = 'Add it with: dsh plugin --profile web add <tarball or git URL>. Or set DSH_HOME as DSH has it.'
      const detail = `No profile in ${profilesDir(env)} has the plugin.`
      return { status: 'warn', code: 'plugin_not_added', detail, cure }
    }
    const detail = profiles.map(({ name, version }) => `${name} (${version ?? 'its files are missing'})`).join(', ')
    const broken = profiles.find(({ version }) => !version)
    if (!broken) return { status: 'ok', detail }
    const cure = `Run: dsh plugin --profile ${broken.name} install`
    return { status: 'fail', code: 'plugin_not_added', detail, cure }
  },
}

export const hostCheck: DoctorCheck = {
  id: 'dsh',
  async run({ env }) {
    const { dsh = 'of an unknown version', unsupported = [] } = (await readUnsupported(env)) ?? {}
    const line = describeUnsupported(unsupported, 'en')
    if (!line) return { status: 'ok', detail: 'No unsupported feature is on record. DSH looks at each start.' }
    const cure = "Enable any of DSH's own rows that you have disabled, or update the plugin."
    return { status: 'warn', code: 'dsh_unsupported', detail: `DSH ${dsh} started last. ${line}`, cure }
  },
}

/** Reads this shell's variables, and the ledger of the project in the working folder. */
export const observerCheck: DoctorCheck = {
  id: 'observer',
  async run({ env, signal }) {
    const config = observerConfig(env)
    if (!config) return { status: 'skipped', detail: `No ${OBSERVER_PREFIX}* variable is set.` }
    const runtime = createRuntime(env)
    if (!(await runtime.versions()).loopx) return { status: 'skipped', detail: 'LoopX is not installed.' }
    const { text: detail, advice } = await readObserver({ runtime, cwd: process.cwd(), signal }, config, env)
    return advice ? { status: 'warn', code: 'observer_attention', detail, cure: advice } : { status: 'ok', detail }
  },
}

const RECENT_DAYS = 7
const MAX_SHOWN = 5

/** Any program of the user's can write to the log, and a terminal obeys control characters. */
const Printable = z.string().regex(/^\P{Cc}*$/u)
const Entry = z.object({
  schema: z.literal(1),
  at: z.iso.datetime(),
  where: Printable,
  kind: Printable,
  frames: z.array(Printable),
})

async function readErrorLog(env: Env): Promise<z.infer<typeof Entry>[]> {
  const texts = await Promise.all(errorLogFiles(env).map(readText))
  return texts.flatMap((text) => text?.split('\n') ?? []).flatMap((line) => parseJson(Entry, line) ?? [])
}

export const errorsCheck: DoctorCheck = {
  id: 'errors',
  async run({ env }) {
    const since = Date.now() - RECENT_DAYS * 24 * 3600_000
    const recent = (await readErrorLog(env)).filter(({ at }) => Date.parse(at) > since)
    if (recent.length === 0) return { status: 'ok', detail: `No unexpected error in the last ${RECENT_DAYS} days.` }
    const shown = recent.slice(-MAX_SHOWN).reverse()
    const lines = [
      `Unexpected errors in the last ${RECENT_DAYS} days: ${recent.length}. The latest come first.`,
      ...shown.flatMap(({ at, where, kind, frames }) => [
        `${at} ${kind} in ${where}`,
        ...frames.map((frame) => `  at ${frame}`),
      ]),
    ]
    const cure = `Include these lines when you report the fault. The log is ${errorLogFiles(env)[1]}.`
    return { status: 'warn', code: 'unexpected_errors', detail: lines.join('\n'), cure }
  },
}

/** In the order shown. A feature with something to check adds it here. */
export const CHECKS: readonly DoctorCheck[] = [...RUNTIME_CHECKS, profilesCheck, hostCheck, observerCheck, errorsCheck]

/** A finding as it is printed. */
interface CheckReport {
  id: string
  status: Finding['status']
  detail: string
  cure?: string
  code?: string
}

async function runCheck({ id, run }: DoctorCheck, context: CallContext): Promise<CheckReport> {
  try {
    const finding = await run(context)
    return 'cure' in finding ? { id, ...finding, cure: wordHint(finding.cure, IN_TERMINAL) } : { id, ...finding }
  } catch (error) {
    context.signal?.throwIfAborted()
    const { code, message, hint } = forTerminal(asFailure(error), IN_TERMINAL)
    return { id, status: 'fail', detail: message, cure: hint, code }
  }
}

function describeReport({ id, status, detail, cure, code }: CheckReport, width: number): string[] {
  const head = `${status.padEnd(8)}${id.padEnd(width)}`
  const lines = [...detail.split('\n'), ...(cure ? [`${cure} [${code}]`] : [])]
  return lines.map((line, index) => `${index === 0 ? head : ' '.repeat(head.length)}${line}`)
}

/** One broken check never hides the others. Warnings do not fail the run. */
export async function runDoctor(checks: readonly DoctorCheck[], context: CallContext): Promise<CommandResult> {
  const results = await Promise.all(checks.map((check) => runCheck(check, context)))
  const failed = results.filter(({ status }) => status === 'fail').length
  const width = Math.max(...results.map(({ id }) => id.length)) + 2
  const verdict = failed === 0 ? 'No check failed.' : `${failed} of ${results.length} checks failed.`
  const lines = [...results.flatMap((result) => describeReport(result, width)), '', verdict]
  return { ok: failed === 0, data: { checks: results }, lines }
}

// Starts a DSH for one conversation, where the person has none running. It has their profile, model and permissions.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { hideLogs } from '../../platform/host/hidden-logs.ts'
import { pinnedExecutable } from '../../platform/runtime/candidates.ts'
import { createRuntime, redactAll } from '../../platform/runtime/index.ts'
import { dshHome, stateFolder } from '../../platform/system/dsh-home.ts'
import type { Env } from '../../platform/system/environment.ts'
import { type Dependent, runProcess, startDependentProcess } from '../../platform/system/process.ts'
import { listeners } from '../../turns/mail.ts'
import { RUN_VARIABLE } from '../../turns/runs.ts'
import { Failure } from '../../wire/failure.ts'
import { oneLine } from '../../wire/text.ts'
import { profilesWithPlugin } from './doctor.ts'
import { owners } from './goals.ts'
import { tell } from './output.ts'
import { waitUntil } from './waiting.ts'

const BOOT_MS = 5 * 60_000
/** DSH may print its URL a moment before its last rows are applied. */
const AFTER_URL_MS = 30_000
const KEPT_LINES = 400
const SHOWN_LINES = 8

export function findDsh(env: Env): string {
  const found = pinnedExecutable(env.DSH_BIN?.trim() || 'dsh', env)
  if (found) return found
  const hint = 'Start DSH, or set DSH_BIN to its command. cron has a short PATH.'
  throw new Failure(
    'dsh_missing',
    `No DSH is running on this DSH_HOME, and ${env.DSH_BIN ? 'DSH_BIN' : 'dsh'} is not on PATH.`,
    hint,
  )
}

async function chooseProfile(env: Env): Promise<string> {
  const names = (await profilesWithPlugin(env)).map(({ name }) => name).filter((name) => name !== 'headless')
  const name = names.includes('web') ? 'web' : names[0]
  if (name) return name
  const hint = 'Add it with: dsh plugin --profile web add <tarball or git URL>. Or set DSH_HOME as DSH has it.'
  throw new Failure('plugin_not_added', 'No profile with a web page has the plugin.', hint)
}

/** Resolves once it takes requests. The caller has begun the run, and ends it. */
export async function startOwnDsh(sessionId: string, env: Env, signal: AbortSignal): Promise<Dependent> {
  const [program, profile] = [findDsh(env), ['--profile', await chooseProfile(env)]]
  // An empty folder: in the project, DSH would load a `.env` that the model can write.
  const cwd = join(stateFolder(env), 'empty')
  mkdirSync(cwd, { recursive: true, mode: 0o700 })
  const run = `${owners().livingOwner()} ${sessionId}`
  const place = { cwd, env: { ...env, DSH_HOME: dshHome(env), [RUN_VARIABLE]: run } }
  const asking = { ...place, label: 'DSH', timeoutMs: BOOT_MS, signal }
  const dumped = await runProcess(program, [...profile, '--dump-config'], asking).catch((error: unknown) => {
    signal.throwIfAborted()
    return { exitCode: 1, stdout: '', stderr: (error as Error).message }
  })
  if (dumped.exitCode !== 0) throw await didNotStart(dumped.stderr.split('\n'))

  const args = [...profile, ...hideLogs(sessionId, dumped.stdout), '--port', '0', '--no-open']
  let [lines, deadline]: [string[], number] = [[], Date.now() + BOOT_MS]
  const dsh = await startDependentProcess(program, args, place, (line) => {
    // That line holds the key to its page.
    if (line.startsWith('dsh web:')) deadline = Date.now() + AFTER_URL_MS
    else lines = [...lines, line].slice(-KEPT_LINES)
    if (line.startsWith('[loopx] ')) tell(line)
  })
  void dsh.gone.then(() => (deadline = 0))
  const listens = (): boolean => listeners(owners()).some(({ only }) => only === sessionId)
  await waitUntil(() => listens() || Date.now() > deadline || signal.aborted)
  if (listens()) return dsh
  await dsh.end(0)
  signal.throwIfAborted()
  throw await didNotStart(lines)
}

async function didNotStart(output: readonly string[]): Promise<Failure> {
  const lines = output.map(stripVTControlCharacters).filter((line) => line.trim() && !/^\s+at /.test(line))
  const safe = (await redactAll(createRuntime(), lines.slice(-SHOWN_LINES))) ?? []
  const said = safe.length > 0 ? ` It said: ${oneLine(safe.join(' | '), 1000)}` : ''
  const hint = 'Run dsh web to see why, and check DSH_BIN.'
  return new Failure('dsh_failed', `DSH did not start with the plugin.${said}`, hint)
}

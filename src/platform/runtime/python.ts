import { existsSync, realpathSync } from 'node:fs'
import { z } from 'zod'
import { Failure, type Hint, hasFailureCode } from '../../wire/failure.ts'
import { type Env, typedPath, withoutVariables } from '../system/environment.ts'
import { createTracebackReader, logTrace } from '../system/error-log.ts'
import { parseJson } from '../system/files.ts'
import { ISOLATED, type Resident, runProcess, startResidentProcess } from '../system/process.ts'
import { type Candidate, isExecutable, pythonCandidates } from './candidates.ts'
import { pythonFile, runtimeDir } from './paths.ts'
import { readReceipt, type Tool } from './receipt.ts'
import { atLeast, MIN_PYTHON } from './versions.ts'

export const PROBE_TIMEOUT_MS = 10_000

const PythonFacts = z.object({
  version: z.string(),
  executable: z.string(),
  base: z.string(),
  pip: z.boolean(),
  userSite: z.string().nullish(),
  pipWheelFolders: z.array(z.string()).default([]),
})
type PythonFacts = z.infer<typeof PythonFacts>

export interface CallContext {
  env: Env
  signal?: AbortSignal | undefined
}

/** A folder with no project files in it: a shim reads `.python-version` and the like from its working folder. */
export const neutralDir = (): string => pythonFile('.')

export const pythonEnv = (env: Env): Env => withoutVariables(env, /^PYTHON/i)

/** For our own scripts. Redaction learns secrets from the environment, and one may be named `PYTHONANYWHERE_TOKEN`. */
export const scriptEnv = (env: Env): Env => withoutVariables(env, /^PYTHON(?!.*(KEY|PASS|SECRET|TOKEN))/i)

/** Runs a file of the package's python/ folder. It writes no bytecode: that folder belongs to the package manager. */
export function scriptArgs(script: string, args: readonly string[]): string[] {
  return [...ISOLATED, '-S', '-B', pythonFile(script), ...args]
}

/** The interpreter's facts, or why it is of no use. */
export async function probePython(
  { path, args = [] }: Candidate,
  { env, signal }: CallContext,
): Promise<PythonFacts | string> {
  if (!existsSync(path)) return 'not found'
  try {
    const options = { label: 'Python', cwd: neutralDir(), env: pythonEnv(env), timeoutMs: PROBE_TIMEOUT_MS, signal }
    const { exitCode, stdout } = await runProcess(path, [...args, ...ISOLATED, '-B', pythonFile('probe.py')], options)
    const facts = parseJson(PythonFacts, /^dsh-loopx-probe (.*)/m.exec(stdout)?.[1])
    if (!facts) return exitCode === 0 ? 'not a Python' : `exit code ${exitCode}`
    return atLeast(facts.version, MIN_PYTHON) ? facts : `version ${facts.version}`
  } catch (error) {
    signal?.throwIfAborted()
    return hasFailureCode(error, 'timed_out') ? 'no answer' : 'does not start'
  }
}

const candidatesFor = (env: Env): Candidate[] => pythonCandidates({ env, platform: process.platform })

/** The first Python that is new enough. `known`, the receipt's, goes first unless `PYTHON_BIN` is set. */
export async function findPython(context: CallContext, known?: string): Promise<Tool> {
  const isPinned = typedPath(context.env.PYTHON_BIN, context.env) !== undefined
  const remembered = known && !isPinned ? [{ name: 'the one used before', path: known }] : []
  const rejected = new Set<string>()
  for (const candidate of [...remembered, ...candidatesFor(context.env)]) {
    const facts = await probePython(candidate, context)
    if (typeof facts !== 'string') {
      const path = existsSync(facts.base) ? facts.base : facts.executable
      return { path, version: facts.version, target: realpathSync(path) }
    }
    rejected.add(`${candidate.name} (${facts})`)
  }
  const hint: Hint = ({ retry }) =>
    isPinned
      ? `Put Python ${MIN_PYTHON} or newer where PYTHON_BIN points and run ${retry}, or correct PYTHON_BIN and restart DSH.`
      : `Install Python ${MIN_PYTHON} or newer, then run ${retry}.`
  throw new Failure('python_missing', `No usable Python. Tried: ${[...rejected].join(', ') || 'none found'}.`, hint)
}

/** The usable Pythons other than `python`, probed one at a time. */
export async function* otherPythons(context: CallContext, python: string): AsyncGenerator<PythonFacts> {
  const seen = new Set([python])
  for (const candidate of candidatesFor(context.env)) {
    const facts = seen.has(candidate.path) ? 'seen' : await probePython(candidate, context)
    if (typeof facts === 'string' || seen.has(facts.executable)) continue
    seen.add(facts.executable)
    yield facts
  }
}

interface ResidentListener {
  line(line: string): void
  /** Called once, after the last line. `how` reads after "Python", and holds no path. */
  gone(how: string): void
}

export type StartResident = (listener: ResidentListener) => Promise<Resident>

/** The way to start a file of the package's python/ folder. It needs no LoopX; it rejects with `python_missing`. */
export function residentPython(script: string, args: readonly string[], env: Env = process.env): StartResident {
  let worked: string | undefined

  return async (listener) => {
    const python = worked && isExecutable(worked) ? worked : await probedPython({ env })
    const options = { cwd: neutralDir(), env: scriptEnv(env) }
    return startResidentProcess(python, scriptArgs(script, args), options, {
      outputLine(line) {
        worked = python
        listener.line(line)
      },
      errorLine: createTracebackReader((trace) => logTrace('memory worker', trace, env)),
      gone(how, exitCode) {
        if (exitCode !== 0) worked = undefined
        listener.gone(how)
      },
    })
  }
}

/** The receipt's Python is probed too: it may be the very part of the install that is broken. */
export async function probedPython(context: CallContext): Promise<string> {
  return (await findPython(context, readReceipt(runtimeDir(context.env))?.python.path)).path
}

import type { Env } from '../../system/environment.ts'
import { logTrace } from '../../system/error-log.ts'
import { type Resident, startResidentProcess } from '../../system/resident-process.ts'
import { createTracebackReader } from '../../system/stack-frames.ts'
import { isExecutable } from '../launcher.ts'
import { runtimeDir } from '../paths.ts'
import { readReceipt } from '../receipt.ts'
import { findPython, neutralDir, scriptArgs, scriptEnv } from './interpreter.ts'

export type { Resident }

export interface ResidentListener {
  line(line: string): void
  /** Called once, after the last line. `how` reads after "Python", and holds no path. */
  gone(how: string): void
}

export type StartResident = (listener: ResidentListener) => Promise<Resident>

/** The way to start a file of the package's python/ folder. It needs no LoopX; it rejects with `python_missing`. */
export function residentPython(script: string, args: readonly string[], env: Env = process.env): StartResident {
  let worked: string | undefined

  return async (listener) => {
    const python = worked && isExecutable(worked) ? worked : await probedPython(env)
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
async function probedPython(env: Env): Promise<string> {
  return (await findPython({ env }, readReceipt(runtimeDir(env))?.python.path)).path
}

// The one routine behind start-up and /loopx-init.

import { Failure } from '../../wire/failure.ts'
import type { InstallRequest } from '../runtime/index.ts'
import { agentsHomeFault, runtimeDir } from '../runtime/paths.ts'
import { readReceipt } from '../runtime/receipt.ts'
import { parsePin } from '../runtime/versions.ts'

export interface SetupResult {
  loopx: string
  python: string
  /** `external` is a LoopX that the user installed. */
  source: 'managed' | 'external'
  built: boolean
  skillsChanged: boolean
  /** Choices that the user may not expect. */
  notes: string[]
}

/** Checks LoopX and its skills in full, and installs or repairs what is missing. */
export async function setUp(request: InstallRequest): Promise<SetupResult> {
  const { env } = request
  const fault = agentsHomeFault(env)
  if (fault) throw new Failure('bad_setting', fault, 'Set it to a full path or unset it, then restart DSH.')
  // Loaded at first use: a healthy start installs nothing.
  const { installRuntime } = await import('../runtime/install/install.ts')
  const { removeFormerSkills } = await import('../runtime/install/uninstall.ts')
  const notes: string[] = []
  const former = readReceipt(runtimeDir(env))
  const { receipt, built, skillsChanged } = await installRuntime({
    ...request,
    loopxVersion: parsePin(request.loopxVersion),
    note: (text) => notes.push(text),
  }).catch((error: unknown) => {
    // Why the user's own LoopX was passed over may be the easier thing to cure.
    if (notes.length === 0 || !(error instanceof Failure)) throw error
    const message = [...notes, error.message].join(' ')
    throw new Failure(error.code, message, (wording) => error.hintFor(wording), { cause: error })
  })
  // LoopX works by now, so a leftover is no failure.
  await removeFormerSkills(env, former, receipt).catch(() => {
    notes.push('A skill that only the former LoopX had could not be removed from the skills folder.')
  })
  const { loopx, python } = receipt
  return { loopx: loopx.version, python: python.version, source: loopx.kind, built, skillsChanged, notes }
}

import { Failure } from '../../../wire/failure.ts'
import type { Env } from '../../system/environment.ts'
import { runtimeDir } from '../paths.ts'
import { readReceipt } from '../receipt.ts'

/**
 * The version to go back to. An install pinned to it does the rest: it proves the kept generation, or rebuilds it
 * from its wheel, before the receipt changes. A start accepts whichever version the receipt names, so the change lasts.
 */
export function rollbackTarget(env: Env): string {
  const { loopx, previous } = readReceipt(runtimeDir(env)) ?? {}
  if (!loopx) throw new Failure('runtime_missing', 'LoopX is not installed yet.', ({ retry }) => `Run ${retry}.`)
  if (loopx.kind === 'external') {
    const hint = 'Change its version with the tool that installed it.'
    throw new Failure('nothing_to_roll_back', `LoopX ${loopx.version} is your own install.`, hint)
  }
  if (!previous || previous.version === loopx.version) {
    const hint = 'To choose a release, run: dsh-loopx init --loopx-version <version>'
    throw new Failure('nothing_to_roll_back', `No LoopX other than ${loopx.version} is kept here.`, hint)
  }
  return previous.version
}

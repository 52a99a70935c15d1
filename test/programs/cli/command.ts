import { join } from 'node:path'
import { execa } from 'execa'
import { ROOT } from '../../../scripts/cache.mjs'
import { systemPython } from '../../../scripts/toolchain.mjs'
import { NODE_COMPILE_CACHE } from '../compile-cache.ts'

export const CLI = join(ROOT, 'src', 'programs', 'cli', 'index.ts')
const PYTHON_BIN = systemPython()

/** The command as a user with this home runs it. pip has no index, so nothing leaves the machine. */
export function commandIn(HOME, added = {}) {
  const env = {
    HOME,
    PATH: '/usr/bin:/bin',
    PYTHON_BIN,
    PIP_NO_INDEX: '1',
    LOOPX_USAGE_PING: '0',
    NODE_COMPILE_CACHE,
    ...added,
  }
  const run = (args, options = {}) =>
    execa(process.execPath, [CLI, ...args], { cwd: HOME, env, extendEnv: false, reject: false, ...options })
  async function json(...args) {
    const { exitCode, stdout } = await run([...args, '--json'])
    return { exitCode, ...JSON.parse(stdout) }
  }
  return { env, run, json }
}

// What scenarios install: the packed plugin, and LoopX.
import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { cached } from '../../scripts/cache.mjs'
import { makeVenv, step, systemPython, toolchain } from '../../scripts/toolchain.mjs'

export const LOOPX_VERSION = process.env.SMOKE_LOOPX || '2.1.1'

/**
 * The scratch folder of this run, shared with child processes and removed at exit unless SMOKE_KEEP is set.
 * It is not in /tmp, which DSH's sandbox hides. Nor is it in the checkout, whose node_modules would stand in
 * for a dependency that the package forgot, and whose .git would claim every workspace.
 */
export function runFolder(): string {
  if (process.env.SMOKE_RUN) return process.env.SMOKE_RUN
  const folder = realpathSync(mkdtempSync('/var/tmp/dsh-smoke-'))
  process.env.SMOKE_RUN = folder
  process.once('exit', () => {
    if (process.env.SMOKE_KEEP) console.error(`Scratch homes are kept in ${folder}`)
    else rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
  })
  return folder
}

/** The tarball from `pnpm pack`, built once a run, or SMOKE_TARBALL. DSH keeps the old files when a name comes twice. */
export async function packPlugin(): Promise<string> {
  const name = `plugin-${basename(runFolder())}.tgz`
  const pack = async (folder: string) => {
    mkdirSync(folder)
    if (process.env.SMOKE_TARBALL) copyFileSync(process.env.SMOKE_TARBALL, join(folder, name))
    else step((await toolchain()).pnpm, ['pack', '--out', join(folder, name)])
  }
  return join(await cached('pack', pack, runFolder()), name)
}

/** A folder of wheels from which LoopX installs with no network. */
export function wheelhouse(version = LOOPX_VERSION): Promise<string> {
  return cached(`wheelhouse-${version}`, (folder: string) => {
    step(systemPython(), ['-m', 'pip', 'download', '--only-binary', ':all:', '--dest', folder, `loopx==${version}`])
  })
}

/** The `loopx` command of a virtual environment, as a user who installed LoopX would have it. Do not modify it. */
export async function installedLoopx(version = LOOPX_VERSION): Promise<string> {
  const venv = await cached(`loopx-venv-${version}`, async (folder: string) => {
    makeVenv(folder, ['--no-index', '--find-links', await wheelhouse(version), `loopx==${version}`])
  })
  return join(venv, 'bin', 'loopx')
}

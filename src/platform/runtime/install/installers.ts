// The ways to get and install a wheel, best first. One that fails for no reason we know gives way to the next.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Failure, hasFailureCode } from '../../../wire/failure.ts'
import { discardLeftover, namesIn } from '../../system/files.ts'
import { runProcess } from '../../system/process.ts'
import { highestFirst, uvCandidates } from '../candidates.ts'
import { otherPythons, probePython, scriptArgs } from '../python.ts'
import { requirementFor } from '../versions.ts'
import { noInstaller, unexplainedFailure, wheelFailure } from './failures.ts'
import type { Pip, WantedRelease } from './pip.ts'
import { downloadLoopx, fetchWithUv, INSTALL_TIMEOUT_MS, installerEnv, installWheel, installWithUv } from './pip.ts'
import { copyChecked } from './wheels.ts'

/** Its `python` is the one that will run LoopX. */
export type InstallerContext = Omit<Pip, 'from'> & { wheelhouse?: string | undefined }

type Installer = { pip: Pip; uv?: string }

function pipWheelIn(folder: string): string | undefined {
  const names = namesIn(folder).filter((name) => /^pip-[\w.]+-[\w.-]+\.whl$/.test(name))
  return names.sort(highestFirst)[0]
}

/** Each pip that the Python which will run LoopX already has within reach. */
async function ownPips(pip: Pip): Promise<Pip[]> {
  const facts = await probePython({ name: 'Python', path: pip.python }, pip)
  if (typeof facts === 'string') return []
  const inUserSite = join(facts.userSite ?? pip.scratch, 'pip', '__pip-runner__.py')
  const inWheels = facts.pipWheelFolders.flatMap((folder) => {
    const name = pipWheelIn(folder)
    return name ? [join(folder, name, 'pip')] : []
  })
  const elsewhere = [...(existsSync(inUserSite) ? [inUserSite] : []), ...inWheels]
  return [...(facts.pip ? [pip] : []), ...elsewhere.map((from) => ({ ...pip, from }))]
}

/** Lazy, since the first one nearly always does the job. */
async function* availableInstallers(context: InstallerContext): AsyncGenerator<Installer> {
  const { wheelhouse, ...pip } = context
  const { python, scratch, env } = pip
  for (const own of await ownPips(pip)) yield { pip: own }
  const brought = wheelhouse && pipWheelIn(wheelhouse)
  if (wheelhouse && brought) {
    await copyChecked(brought, wheelhouse, scratch)
    yield { pip: { ...pip, from: join(scratch, brought, 'pip') } }
  }
  for (const uv of uvCandidates({ env, platform: process.platform })) yield { pip, uv }
  for await (const other of otherPythons(pip, python)) {
    if (other.pip) yield { pip: { ...pip, python: other.executable } }
  }
}

/** Gives `job` to one installer after another. `failure` is the first one's, when all fail for no known reason. */
async function tryInstallers(
  context: InstallerContext,
  job: (installer: Installer) => Promise<void>,
): Promise<{ done: boolean; failure?: Failure | undefined }> {
  let failure: Failure | undefined
  for await (const installer of availableInstallers(context)) {
    try {
      await job(installer)
      return { done: true }
    } catch (error) {
      if (!hasFailureCode(error, 'installer_failed', 'spawn_failed')) throw error
      failure ??= error
    }
  }
  return { done: false, failure }
}

/** `repack` makes a wheel of each whole package in an install. False for a wheel that has dependencies. */
export async function runWheelTask(
  context: InstallerContext,
  task: 'unpack' | 'repack',
  from: string,
  to: string,
): Promise<boolean> {
  const options = { label: 'Python', cwd: context.scratch, env: installerEnv(context), signal: context.signal }
  const args = scriptArgs('wheel_files.py', [task, from, to])
  const { exitCode, stderr } = await runProcess(context.python, args, { ...options, timeoutMs: INSTALL_TIMEOUT_MS })
  if (exitCode === 0 || stderr.includes('has dependencies')) return exitCode === 0
  throw wheelFailure(stderr) ?? unexplainedFailure('Python', task, exitCode)
}

/** Puts the wheels of LoopX, and of what it needs, into `folder`. */
export async function fetchWheels(
  context: InstallerContext,
  folder: string,
  indexUrl?: string,
  wanted: WantedRelease = {},
): Promise<void> {
  const { done, failure } = await tryInstallers(context, async ({ pip, uv }) => {
    if (!uv) return downloadLoopx(pip, folder, indexUrl, wanted)
    const site = join(context.scratch, 'fetched')
    await fetchWithUv(uv, pip, site, requirementFor(wanted.loopxVersion), indexUrl)
    await runWheelTask(context, 'repack', site, folder)
    await discardLeftover(site)
  })
  if (!done) throw failure ?? noInstaller('Downloading LoopX')
}

/** Installs `wheel` into the new folder `site`, with what it needs from the folder `others`. Uses no network. */
export async function installWheels(
  context: InstallerContext,
  wheel: string,
  site: string,
  others: string,
): Promise<void> {
  const { done, failure } = await tryInstallers(context, async ({ pip, uv }) => {
    await discardLeftover(site)
    await (uv ? installWithUv(uv, pip, wheel, site, others) : installWheel(pip, wheel, site, others))
    if (!existsSync(join(site, 'loopx'))) throw unexplainedFailure(uv ? 'uv' : 'pip', 'install', 0)
  })
  if (done) return
  await discardLeftover(site)
  if (!(await runWheelTask(context, 'unpack', wheel, site))) throw failure ?? noInstaller('A LoopX with dependencies')
}

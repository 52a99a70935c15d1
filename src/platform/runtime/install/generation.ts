// A generation is one LoopX install: `gen/<name>/site`, with `manifest.json` beside it. Once published it is never edited.
import { randomBytes } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir, rename, stat, utimes } from 'node:fs/promises'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { discardLeftover, namesIn, readText, replaceFile } from '../../system/files.ts'
import { ISOLATED, runProcess } from '../../system/process.ts'
import { listFiles } from '../health.ts'
import { LAUNCHER_MARK } from '../launcher.ts'
import { pythonEnv } from '../python.ts'
import type { KeptFile, Managed, Receipt, Tool } from '../receipt.ts'
import { type InstallerContext, installWheels } from './installers.ts'
import { copyChecked, dependencyWheels, keptFiles, type Wheel } from './wheels.ts'

const MAX_COMPILERS = 8
const COMPILE_TIMEOUT_MS = 5 * 60_000
/** A call that began before a switch, or LoopX's resident helper, may still be reading a retired generation. */
const KEEP_RETIRED_MS = 24 * 3600_000

export const minorOf = (python: Tool): string => python.version.split('.').slice(0, 2).join('.')

/**
 * The sandbox cannot write bytecode, so each call would compile LoopX again. Unchecked bytecode survives a copied
 * home. A file that does not compile is no fault here: the proof decides.
 */
async function compileBytecode(site: string, { python, scratch, env, signal }: InstallerContext): Promise<void> {
  const options = { label: 'Python', cwd: scratch, env: pythonEnv(env), signal, timeoutMs: COMPILE_TIMEOUT_MS }
  const args = [...ISOLATED, '-S', '-m', 'compileall', '-qq', '--invalidation-mode', 'unchecked-hash', site]
  const workers = String(Math.min(MAX_COMPILERS, availableParallelism()))
  const { stderr } = await runProcess(python, [...args, '-j', workers], options)
  // Workers need semaphores, which some containers lack.
  if (stderr.includes('Traceback')) await runProcess(python, args, options)
}

/** A LoopX wheel, and the folder that holds it and the wheels that it needs. */
export interface WheelSource {
  folder: string
  wheel: Wheel
}

/** Builds a generation in `stage`, which is laid out like the runtime folder. */
export async function buildGeneration(
  stage: string,
  source: WheelSource,
  python: Tool,
  context: InstallerContext,
): Promise<Managed> {
  const { wheel } = source
  const generation = `${wheel.version}-${randomBytes(4).toString('hex')}`
  const folder = join(stage, 'gen', generation)
  const site = join(folder, 'site')
  const keep = (name: string): Promise<KeptFile> => copyChecked(name, source.folder, join(stage, 'wheels'))
  const kept = await keep(wheel.name)
  await installWheels(context, join(stage, 'wheels', wheel.name), site, source.folder)
  // Only the installer knows which it needed. None of their code has run yet.
  const dependencies = await Promise.all(dependencyWheels(site, source.folder).map(keep))
  await compileBytecode(site, context)
  const manifest = { schema: 1, files: await listFiles(folder, ['site']) }
  await replaceFile(join(folder, 'manifest.json'), JSON.stringify(manifest))
  const compiledFor = minorOf(python)
  return { kind: 'managed', version: wheel.version, generation, compiledFor, wheel: kept, dependencies }
}

/** Moves a staged generation and its wheel into `root`. Nothing uses them until the receipt names them. */
export async function moveGenerationIn(stage: string, root: string, built: Managed): Promise<void> {
  const moves = [...keptFiles(built).map(({ name }) => ['wheels', name] as const), ['gen', built.generation] as const]
  for (const [folder, name] of moves) {
    await mkdir(join(root, folder), { recursive: true })
    await rename(join(stage, folder, name), join(root, folder, name))
  }
}

/** Dates a generation's retirement, for `prune`. */
export async function retireGeneration(root: string, { generation }: Managed): Promise<void> {
  const folder = join(root, 'gen', generation)
  if (existsSync(folder)) await utimes(folder, new Date(), new Date())
}

/** Removes the generations and wheels that the receipt no longer names, once they are old. */
export async function pruneGenerations(root: string, { loopx, previous }: Receipt): Promise<void> {
  const named = [loopx, previous].flatMap((one) =>
    one?.kind === 'managed' ? [one.generation, ...keptFiles(one).map(({ name }) => name)] : [],
  )
  for (const folder of [join(root, 'gen'), join(root, 'wheels')]) {
    for (const name of namesIn(folder)) if (!named.includes(name)) await discardIfOld(join(folder, name))
  }
}

async function discardIfOld(path: string): Promise<void> {
  const stats = await stat(path).catch(() => undefined)
  if (stats && Date.now() - stats.mtimeMs > KEEP_RETIRED_MS) await discardLeftover(path)
}

// The original dsh-loopx-plugin used this same folder: a `pip install --target` folder, and `loopx_cli.py` to run it.

/** Any Python may run it, so it only hands over to the one in the receipt. */
const FORWARDER = `# ${LAUNCHER_MARK}. Conversations that the original plugin began still run this file.
import json, os, subprocess, sys

here = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(here, "current.json"), "rb") as receipt:
    python = json.loads(receipt.read().decode("utf-8"))["python"]["path"]
sys.exit(subprocess.call([python, "-I", "-S", "-X", "utf8", os.path.join(here, "launcher.py")] + sys.argv[1:]))
`

export function formerInstalls(root: string): string[] {
  const folders = namesIn(root).map((name) => join(root, name))
  return folders.filter((folder) => namesIn(folder).some((name) => /^loopx-.+\.dist-info$/.test(name)))
}

/** Once ours works: one LoopX serves old conversations too, and the former install is retired like a generation. */
export async function takeOver(root: string): Promise<void> {
  const script = join(root, 'loopx_cli.py')
  const text = await readText(script)
  if (text !== undefined && text !== FORWARDER) {
    await replaceFile(script, FORWARDER, 0o755)
    for (const folder of formerInstalls(root)) await utimes(folder, new Date(), new Date())
  }
  for (const folder of formerInstalls(root)) await discardIfOld(folder)
}

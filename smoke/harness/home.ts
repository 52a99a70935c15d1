// A scratch user: an empty HOME with DSH's folders, a workspace, and the plugin added as a user adds it.
import { constants, existsSync, readFileSync } from 'node:fs'
import { copyFile, cp, mkdir, mkdtemp, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { CACHE, cached } from '../../scripts/cache.mjs'
import { systemPython, toolchain } from '../../scripts/toolchain.mjs'
import { installedLoopx, packPlugin, runFolder, wheelhouse } from './artifacts.ts'
import type { Host } from './hosts.ts'
import { addStandInInhibitor } from './inhibitor.ts'
import { QUIET_ENV } from './quiet.ts'

/** Environment variables; `undefined` removes one. */
export type Env = Record<string, string | undefined>

export interface HomeOptions {
  /**
   * 'existing' (the default) points LOOPX_BIN at a LoopX that is already installed, which saves pip's time.
   * 'managed' leaves the plugin to install its own from the wheelhouse, as it does for a new user.
   */
  loopx?: 'existing' | 'managed'
  /** The profiles that get the plugin. The default is ['web']; [] gives a bare DSH. */
  profiles?: string[]
  env?: Env
  /** Use this folder, and keep it afterwards, instead of a scratch one. */
  root?: string
}

export interface Home {
  host: Host
  /** HOME. */
  root: string
  dshHome: string
  agentsHome: string
  workspace: string
  /** First on PATH, before /usr/bin and /bin. It holds links to node, pnpm and python3, and a stand-in systemd-inhibit. */
  bin: string
  /** The plugin's `bin/loopx`, once it has started. */
  launcher: string
  /** The whole environment of every process started in this home. Changes reach the next one. */
  env: Env
  /** Run a program in the workspace to its end, as this user. A failure does not reject: read `exitCode`. */
  run(file: string, args: string[], env?: Env): Promise<Finished>
  /** The same for a `dsh` command. */
  dsh(args: string[], env?: Env): Promise<Finished>
  /** Replace a profile's own cordis.patch.yml. A running DSH applies it at once. */
  writePatch(entries: object[], profile?: string): Promise<void>
  /** What `remove` runs first, newest first. */
  cleanups: (() => unknown)[]
  /** End every DSH that was started here, and delete the folder. */
  remove(): Promise<void>
}

export interface Finished {
  exitCode: number | undefined
  stdout: string
  stderr: string
}

// The caller's own DSH, LoopX, Python and test runner must not show through. Registry and proxy settings do.
const NOT_INHERITED =
  /^(DSH_|DEEPSEEK_|XDG_|LOOPX_|CODEX_|CLAUDE_|PYTHON|PYENV|VIRTUAL_ENV|CONDA_|GIT_|VITEST|TEST$|NODE_(ENV|PATH|OPTIONS)$|npm_(?!config_registry))/

async function emptyHome(host: Host, root: string, keep: boolean): Promise<Home> {
  const at = (...parts: string[]) => join(root, ...parts)
  const folders = { dshHome: at('.dsh'), agentsHome: at('.agents'), workspace: at('workspace'), bin: at('bin') }
  for (const folder of Object.values(folders)) await mkdir(folder, { recursive: true })
  for (const [name, target] of Object.entries(await programs())) {
    await rm(at('bin', name), { force: true })
    await symlink(target, at('bin', name))
  }
  // A kept home is a person's, whose goals should keep the machine awake.
  if (!keep) await addStandInInhibitor(folders.bin)
  // `dsh plugin` runs pnpm, which needs the caller's registry settings.
  const npmrc = join(homedir(), '.npmrc')
  if (existsSync(npmrc)) await copyFile(npmrc, at('.npmrc'))

  const dsh = await host.install()
  const home: Home = {
    host,
    root,
    ...folders,
    launcher: at('.agents', 'runtime', 'dsh-loopx-plugin', 'bin', 'loopx'),
    env: {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name))),
      HOME: root,
      PATH: `${folders.bin}:/usr/bin:/bin`,
      DSH_HOME: folders.dshHome,
      DSH_AGENTS_HOME: folders.agentsHome,
      ...QUIET_ENV,
    },
    async run(file, args, env) {
      // Not in `home.env`: a running DSH would hand it to the model's npm, which warns of it.
      const withStore = { npm_config_store_dir: join(CACHE, 'pnpm-store'), ...home.env, ...env }
      const options = { cwd: home.workspace, env: withStore, extendEnv: false, timeout: 300_000 }
      const { exitCode, stdout, stderr } = await execa(file, args, { ...options, stdin: 'ignore', reject: false })
      return { exitCode, stdout, stderr }
    },
    dsh: (args, env) => home.run(dsh, args, env),
    writePatch: (entries, profile = 'web') =>
      writeFile(at('.dsh', 'profiles', profile, 'cordis.patch.yml'), JSON.stringify(entries)),
    cleanups: [],
    async remove() {
      for (const cleanup of home.cleanups.splice(0).reverse()) await cleanup()
      if (!keep && !process.env.SMOKE_KEEP) await rm(root, { recursive: true, force: true, maxRetries: 10 })
    },
  }
  return home
}

let found: Promise<Record<string, string>> | undefined
function programs(): Promise<Record<string, string>> {
  found ??= toolchain().then((tools: object) => ({ ...tools, python3: systemPython() }))
  return found as Promise<Record<string, string>>
}

/** `dsh plugin add`, with this run's tarball unless `spec` names another plugin. */
export async function addPlugin(home: Home, profile = 'web', spec?: string): Promise<void> {
  const added = await home.dsh(['plugin', '--profile', profile, 'add', spec ?? (await packPlugin())])
  if (added.exitCode !== 0) throw new Error(`dsh plugin add failed:\n${added.stdout}\n${added.stderr}`)
}

/** The plugin's package, as installed in a profile. */
export function pluginFolder(home: Home, profile = 'web'): string {
  return join(home.dshHome, 'profiles', profile, 'node_modules', 'dsh-loopx-plugin')
}

/** The script of the installed `dsh-loopx` command. */
export function cliOf(home: Home): string {
  const { bin } = JSON.parse(readFileSync(join(pluginFolder(home), 'package.json'), 'utf8'))
  return join(pluginFolder(home), bin['dsh-loopx'])
}

export function runCli(home: Home, args: string[], env?: Env): Promise<Finished> {
  return home.run(join(home.bin, 'node'), [cliOf(home), ...args], env)
}

/** A kept home names an earlier run's tarball, which is gone, and pnpm adds nothing while it does. */
async function replacePlugin(home: Home, profile: string): Promise<void> {
  if (existsSync(pluginFolder(home, profile))) {
    await home.dsh(['plugin', '--profile', profile, 'remove', 'dsh-loopx-plugin'])
  }
  await addPlugin(home, profile)
}

/** The real `add` runs once for each host and profile, in an empty home; further homes get a copy of its result. */
async function copyProfile(home: Home, profile: string): Promise<void> {
  const add = async (root: string) => addPlugin(await emptyHome(home.host, root, true), profile)
  const template = await cached(`added-${home.host.name}-${profile}`, add, runFolder())
  const options = { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE }
  await cp(join(template, '.dsh', 'profiles', profile), join(home.dshHome, 'profiles', profile), options)
}

/**
 * A first start proves LoopX and installs its skills. For the run's shared LoopX, `dsh-loopx init` does that once,
 * and each home gets a copy of the result. A home with any other LoopX is left to the plugin.
 */
export async function copyFirstSetUp(home: Home): Promise<void> {
  const shared = process.env.SMOKE_PRELOADED_LOOPX
  if (!shared || home.env.LOOPX_BIN !== shared || existsSync(home.launcher) || !existsSync(pluginFolder(home))) return
  async function init(root: string): Promise<void> {
    const first = await emptyHome(home.host, root, true)
    await copyProfile(first, 'web')
    const { exitCode, stderr } = await runCli(first, ['init'], { LOOPX_BIN: shared })
    if (exitCode !== 0) throw new Error(`dsh-loopx init failed:\n${stderr}`)
  }
  const template = await cached('set-up', init, runFolder())
  await cp(join(template, '.agents'), home.agentsHome, { recursive: true })
  // These scripts name their own folder.
  const bin = dirname(home.launcher)
  for (const name of await readdir(bin)) {
    const script = await readFile(join(bin, name), 'utf8')
    await writeFile(join(bin, name), script.replaceAll(join(template, '.agents'), home.agentsHome))
  }
}

export async function makeHome(host: Host, options: HomeOptions = {}): Promise<Home> {
  const { loopx = 'existing', profiles = ['web'], env, root } = options
  const home = await emptyHome(host, root ?? (await mkdtemp(join(runFolder(), 'home-'))), root !== undefined)
  for (const profile of profiles) await (root ? replacePlugin(home, profile) : copyProfile(home, profile))
  home.env.LOOPX_WHEELHOUSE = await wheelhouse()
  if (loopx === 'existing') home.env.LOOPX_BIN = process.env.SMOKE_PRELOADED_LOOPX ?? (await installedLoopx())
  Object.assign(home.env, env)
  return home
}

// Finds or fetches the programs that building and testing need. Runs on Node 20 with no dependencies.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { accessSync, constants } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { CACHE, cached, hiddenBySandbox, ROOT } from './cache.mjs'

/** A missing prerequisite. Its message says what to do, so it is printed without a stack. */
export class SetupError extends Error {}

export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean)
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(isExecutable)
}

function isExecutable(file) {
  try {
    accessSync(file, constants.X_OK)
    return true
  } catch {
    return false
  }
}

/** The browser for page tests: CHROMIUM_BIN, or the first Chromium or Chrome that is installed. */
export function findChromium() {
  const mac = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'
  const onPath = () => findProgram('chromium', 'chromium-browser', 'google-chrome')
  return process.env.CHROMIUM_BIN || onPath() || [mac].find(isExecutable)
}

/** Run a set-up step, showing its output only if it fails. */
export function step(command, args, options = {}) {
  const result = spawnSync(command, args, { cwd: ROOT, encoding: 'utf8', maxBuffer: 2 ** 28, ...options })
  if (result.status === 0) return result.stdout
  const output = result.error?.message ?? `${result.stdout}${result.stderr}`
  throw new SetupError(`This step failed: ${[command, ...args].join(' ')}\n${output}`)
}

export const succeeds = (command, ...args) => spawnSync(command, args, { stdio: 'ignore' }).status === 0

function hasToolchain() {
  const pnpm = spawnSync('pnpm', ['--version'], { encoding: 'utf8' }).stdout ?? ''
  return (
    Number.parseInt(process.versions.node, 10) >= 24 && pnpm.startsWith('10.') && !hiddenBySandbox(process.execPath)
  )
}

/** The paths of Node 24 or later and of pnpm 10: this machine's own if they will do, else conda-forge's. */
export async function toolchain() {
  if (hasToolchain()) return { node: process.execPath, pnpm: findProgram('pnpm') }
  const prefix = await cached('node-24', (folder) => {
    if (!findProgram('micromamba')) {
      throw new SetupError(
        `This needs Node 24 and pnpm 10, and found Node ${process.versions.node}.\n` +
          'Install Node 24 (https://nodejs.org) and run `npm install --global pnpm@10`.\n' +
          'Or install micromamba (https://mamba.readthedocs.io), and both are fetched into a private folder.',
      )
    }
    console.error(`Fetching Node 24 and pnpm 10 into ${folder}`)
    const place = ['--root-prefix', join(CACHE, 'mamba'), '--prefix', folder]
    step('micromamba', ['create', '-y', ...place, '--override-channels', '-c', 'conda-forge', 'nodejs=24', 'pnpm=10'])
  })
  return { node: join(prefix, 'bin', 'node'), pnpm: join(prefix, 'bin', 'pnpm') }
}

/** Put the toolchain first on this process's PATH, install the dependencies, and return Node's path. */
export async function prepare() {
  if (process.platform === 'win32') throw new SetupError('These scripts need Linux or macOS. On Windows, use WSL.')
  const { node, pnpm } = await toolchain()
  process.env.PATH = `${dirname(node)}${delimiter}${process.env.PATH}`
  // With no terminal, pnpm refuses to replace a node_modules that another tool made unless told to.
  step(pnpm, ['install', '--frozen-lockfile', '--config.confirm-modules-purge=false'])
  return node
}

/** Install the Debian packages whose check fails, or say which to install. */
export function needPackages(checks) {
  const missing = Object.keys(checks).filter((name) => !checks[name]())
  if (missing.length === 0) return
  if (process.getuid?.() !== 0 || !findProgram('apt-get')) {
    const names = missing.join(' ')
    throw new SetupError(`Install these first: ${names}\nOn Debian or Ubuntu: sudo apt-get install ${names}`)
  }
  console.error(`Installing ${missing.join(', ')} with apt`)
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  step('apt-get', ['update'], { env })
  step('apt-get', ['install', '-y', '--no-install-recommends', ...missing], { env })
}

const recentEnough = (python) => succeeds(python, '-c', 'import sys; sys.exit(sys.version_info < (3, 11))')

/** The system's own Python where it is recent enough: on Debian it is externally managed, the harder case. */
export function systemPython() {
  const found = ['/usr/bin/python3', 'python3'].find(recentEnough)
  if (!found) throw new SetupError('Install Python 3.11 or newer, with pip, as `python3`.')
  return step(found, ['-c', 'import sys; print(sys.executable)']).trim()
}

/** What a real DSH with the plugin needs from the system. */
export function needHostPackages() {
  needPackages({
    git: () => findProgram('git'),
    bubblewrap: () => process.platform !== 'linux' || findProgram('bwrap'),
    'python3-pip': () => succeeds(systemPython(), '-m', 'pip', '--version'),
  })
}

/** A virtual environment holding what `pipArgs` name. Debian's Python has no ensurepip, so pip stays outside. */
export function makeVenv(folder, pipArgs) {
  const python = systemPython()
  step(python, ['-m', 'venv', '--without-pip', folder])
  step(python, ['-m', 'pip', '--python', join(folder, 'bin', 'python'), 'install', ...pipArgs])
}

/** Run a script's `main`, turning a missing prerequisite into its message and exit code 1. */
export async function runScript(main) {
  try {
    process.exitCode = await main()
  } catch (error) {
    console.error(error instanceof SetupError ? error.message : error)
    process.exitCode = 1
  }
}

/** Sets the machine up, then runs one of the project's TypeScript files on Node 24. Resolves with its exit code. */
export async function handOver(script, args) {
  const node = await prepare()
  needHostPackages()
  const child = spawn(node, [join(ROOT, script), ...args], { stdio: 'inherit' })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal))
  const [code] = await once(child, 'exit')
  return code ?? 1
}

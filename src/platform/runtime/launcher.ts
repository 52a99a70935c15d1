// The executables of `bin/`, for each shell, and our own calls through the launcher.
// The executables hold absolute paths: the model's shell has no `DSH_AGENTS_HOME`.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { orUndefined } from '../../wire/failure.ts'
import { type Env, withoutVariables } from '../system/environment.ts'
import { replaceFile } from '../system/files.ts'
import { ISOLATED, type RunResult, runProcess } from '../system/process.ts'
import { hasPowerShell7, isExecutable, type Machine } from './candidates.ts'
import { pythonFile } from './paths.ts'
import { pythonEnv } from './python.ts'

/** How we know a launcher of ours on PATH, from whichever home. */
export const LAUNCHER_MARK = 'Written by dsh-loopx-plugin'
const COMPANION = 'loopx-goal.mjs'
const PYTHON_FLAGS = [...ISOLATED, '-S']

/** The programs that the executables start. */
export type Tools = Record<'python' | 'node', { path: string }>

interface Command {
  name: string
  program: string
  flags: readonly string[]
  script: string
  /** What it prints when `program` is not there. */
  gone: string
}

/** Their texts, by file name. */
export function launcherScripts(root: string, { python, node }: Tools, machine: Machine): Record<string, string> {
  const commands = [
    { name: 'loopx', tool: 'Python', program: python.path, flags: PYTHON_FLAGS, script: 'launcher.py' },
    { name: 'loopx-goal', tool: 'Node.js', program: node.path, flags: [], script: COMPANION },
  ].map(({ tool, ...rest }) => ({ ...rest, gone: `${rest.name}: its ${tool} is gone. Run /loopx-init in DSH.` }))
  const scripts: Record<string, string> = {}
  for (const command of commands) {
    scripts[command.name] = shellScript(command, root)
    if (machine.platform !== 'win32') continue
    scripts[`${command.name}.cmd`] = batchFile(command)
    // The PowerShell that comes with Windows prefers a .ps1 to a .cmd, and by default then refuses to run it.
    if (hasPowerShell7(machine)) scripts[`${command.name}.ps1`] = powerShellScript(command, root)
  }
  return scripts
}

function shellScript({ program, flags, script, gone }: Command, root: string): string {
  const word = (text: string): string => `'${text.replaceAll("'", `'"'"'`)}'`
  return [
    '#!/bin/sh',
    `# ${LAUNCHER_MARK}`,
    `program=${word(program)}`,
    `[ -x "$program" ] || { echo "${gone}" >&2; exit 127; }`,
    ['exec "$program"', ...flags, word(join(root, script)), '"$@"'].join(' '),
    '',
  ].join('\n')
}

function batchFile({ program, flags, script }: Command): string {
  return [
    `@rem ${LAUNCHER_MARK}`,
    // cmd reads this file in the console's code page, and the path below is UTF-8.
    '@chcp 65001 >nul',
    [`@"${program.replaceAll('%', '%%')}"`, ...flags, `"%~dp0..\\${script}"`, '%*'].join(' '),
    '',
  ].join('\r\n')
}

/** The arguments travel as JSON in a variable: before 7.3, PowerShell drops their quotes, and the empty ones. */
function powerShellScript({ program, flags, script, gone }: Command, root: string): string {
  const word = (text: string): string => `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`
  const run = ['& $program', ...flags, word(join(root, script))].join(' ')
  return [
    // Without a BOM, PowerShell 5.1 reads the paths in the system's code page.
    `\uFEFF# ${LAUNCHER_MARK}`,
    `$program = ${word(program)}`,
    `if (-not (Test-Path -LiteralPath $program)) { Write-Error ${word(gone)}; exit 127 }`,
    `$words = @(foreach ($each in $args) { if ($null -ne $each) { $each -join ',' } })`,
    '$env:DSH_LOOPX_ARGUMENTS = ConvertTo-Json -InputObject $words -Compress',
    'try {',
    `  if ($MyInvocation.ExpectingInput) { $input | ${run} } else { ${run} }`,
    '} finally {',
    '  $env:DSH_LOOPX_ARGUMENTS = $null',
    '}',
    'exit $LASTEXITCODE',
    '',
  ].join('\r\n')
}

const DEFAULT_TIMEOUT_MS = 60_000

/** A copy, not a pointer into the package: every profile has a package of its own, and they share one runtime. */
function companionCode(): Buffer {
  if (!import.meta.filename.endsWith('.ts')) return readFileSync(join(import.meta.dirname, COMPANION))
  // Run from source, there is no bundle.
  const source = pathToFileURL(join(import.meta.dirname, '..', '..', 'programs', 'companion', 'index.ts'))
  return Buffer.from(`import ${JSON.stringify(source)}\n`)
}

/** The launcher's files that are missing or differ from what this version of the plugin writes. */
function staleFiles(root: string, tools: Tools, machine: Machine): [string, Buffer][] {
  const wanted: [string, Buffer][] = [
    [join(root, 'launcher.py'), readFileSync(pythonFile('launcher.py'))],
    [join(root, COMPANION), companionCode()],
  ]
  for (const [name, text] of Object.entries(launcherScripts(root, tools, machine))) {
    wanted.push([join(root, 'bin', name), Buffer.from(text)])
  }
  return wanted.filter(([path, data]) => !orUndefined(() => readFileSync(path).equals(data)) || !isExecutable(path))
}

export function launcherInPlace(root: string, tools: Tools, machine: Machine = process): boolean {
  return staleFiles(root, tools, machine).length === 0
}

export async function writeLauncher(root: string, tools: Tools, machine: Machine = process): Promise<void> {
  for (const [path, data] of staleFiles(root, tools, machine)) await replaceFile(path, data, 0o755)
}

/** LoopX's helper outlives the call and keeps its environment, so it gets no more secrets than the model's shell. */
export const loopxEnv = (env: Env): Env =>
  withoutVariables(pythonEnv(env), /KEY|PASSWORD|SECRET|TOKEN|^LOOPX_REGISTRY$/i)

export interface RunOptions {
  /** The project folder. LoopX reads `.loopx/` there; no code is ever imported from it. */
  cwd: string
  signal?: AbortSignal | undefined
  /** Goes ahead of the calls that wait for a free core. */
  urgent?: boolean | undefined
  timeoutMs?: number
  /** Added to the child's environment. */
  env?: Record<string, string>
}

interface Install {
  root: string
  python: string
  env: Env
  /** As for `runProcess`. */
  withoutPipes?: boolean
}

/** Runs the LoopX that the receipt in `root` names, with `args` as they are. */
export function launchLoopx(install: Install, args: readonly string[], options: RunOptions): Promise<RunResult> {
  return launchFromShell(install, args, { ...options, env: { ...options.env, DSH_LOOPX_ROUTED: '1' } })
}

/** The same as typing `loopx`: the launcher chooses the state root that this shell's sandbox allows. */
export function launchFromShell(
  { root, python, env, withoutPipes }: Install,
  args: readonly string[],
  options: RunOptions,
): Promise<RunResult> {
  return runProcess(python, [...PYTHON_FLAGS, join(root, 'launcher.py'), ...args], {
    label: 'LoopX',
    cwd: options.cwd,
    env: { ...loopxEnv(env), ...options.env },
    timeoutMs: options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
    signal: options.signal,
    withoutPipes,
  })
}

// Where to look for Python, Node and uv, in order. Nothing here runs them.

import { constants, existsSync, lstatSync } from 'node:fs'
import { join, resolve } from 'node:path'
import which from 'which'
import { orUndefined } from '../../wire/failure.ts'
import { type Env, homeDir, pathFolders, typedPath } from '../system/environment.ts'
import { namesIn } from '../system/files.ts'
import { mayAccess } from './paths.ts'

export interface Machine {
  env: Env
  platform: NodeJS.Platform
}

export interface Candidate {
  /** Safe to show: never a home path. */
  name: string
  path: string
  args?: string[]
}

export const highestFirst = (a: string, b: string): number => b.localeCompare(a, 'en', { numeric: true })

/** `<parent>/<each version>/<rest>`, as version managers lay them out. */
function versionsIn(parent: string, ...rest: string[]): string[] {
  return namesIn(parent)
    .sort(highestFirst)
    .map((version) => join(parent, version, ...rest))
}

export const isExecutable = (path: string): boolean => mayAccess(path, constants.X_OK)

export function executablesIn(folders: readonly string[], name: string): string[] {
  // A full path, because on Windows `which` would otherwise look in the working folder first.
  return folders.flatMap((folder) => which.sync(join(folder, name), { nothrow: true }) ?? [])
}

/** What a `*_BIN` variable names: a path, or a command on PATH. */
export function pinnedExecutable(value: string | undefined, env: Env): string | undefined {
  const typed = typedPath(value, env)
  if (typed === undefined) return undefined
  return /[/\\]/.test(typed) ? resolve(typed) : (executablesIn(pathFolders(env), typed)[0] ?? '')
}

/** Folders that the short PATH of a desktop app misses. */
function usualFolders({ env, platform }: Machine): string[] {
  if (platform === 'win32') return []
  return [join(homeDir(env), '.local', 'bin'), '/opt/homebrew/bin', '/usr/local/bin', '/opt/local/bin', '/usr/bin']
}

function pythonFolders(machine: Machine): string[] {
  const { env, platform } = machine
  const home = homeDir(env)
  if (platform === 'win32') {
    return [
      ...versionsIn(join(env.LOCALAPPDATA ?? join(home, 'AppData', 'Local'), 'Programs', 'Python')),
      ...versionsIn(join(env.APPDATA ?? join(home, 'AppData', 'Roaming'), 'uv', 'python')),
    ]
  }
  return [
    ...usualFolders(machine),
    ...versionsIn(env.UV_PYTHON_INSTALL_DIR ?? join(home, '.local', 'share', 'uv', 'python'), 'bin'),
    ...versionsIn(join(env.PYENV_ROOT ?? join(home, '.pyenv'), 'versions'), 'bin'),
  ]
}

function pythonsIn(folders: readonly string[]): Candidate[] {
  const numbered = folders.flatMap(namesIn).flatMap((file) => /^python3\.\d+(?=(\.exe)?$)/i.exec(file)?.[0] ?? [])
  const names = ['python3', ...[...new Set(numbered)].sort(highestFirst), 'python']
  return names.flatMap((name) => executablesIn(folders, name).map((path) => ({ name, path })))
}

/** Without developer tools, running Apple's python3 or git opens an install dialog. */
export function isAppleStub(path: string, platform: NodeJS.Platform, exists = existsSync): boolean {
  const tools = ['/Library/Developer/CommandLineTools', '/Applications/Xcode.app/Contents/Developer']
  const isShim = platform === 'darwin' && ['/usr/bin/python3', '/usr/bin/git'].includes(path)
  return isShim && !tools.some((folder) => exists(`${folder}${path}`))
}

export function pythonCandidates(machine: Machine): Candidate[] {
  const { env, platform } = machine
  const pin = pinnedExecutable(env.PYTHON_BIN, env)
  if (pin !== undefined) return [{ name: 'PYTHON_BIN', path: pin }]
  const onPath = pathFolders(env)
  const launchers = platform === 'win32' ? executablesIn(onPath, 'py') : []
  return [
    ...pythonsIn(onPath),
    ...launchers.map((path) => ({ name: 'py -3', path, args: ['-3'] })),
    ...pythonsIn(pythonFolders(machine).filter((folder) => !onPath.includes(folder))),
  ].filter(({ path }) => !isAppleStub(path, platform))
}

export function uvCandidates(machine: Machine): string[] {
  const own = ['.local', '.cargo'].map((folder) => join(homeDir(machine.env), folder, 'bin'))
  return executablesIn([...new Set([...pathFolders(machine.env), ...own, ...usualFolders(machine)])], 'uv')
}

export function nodeCandidates(machine: Machine): string[] {
  const { env, platform } = machine
  const home = homeDir(env)
  const managed =
    platform === 'win32'
      ? [join(env.ProgramFiles ?? 'C:\\Program Files', 'nodejs'), ...(env.NVM_HOME ? versionsIn(env.NVM_HOME) : [])]
      : [
          ...versionsIn(join(env.NVM_DIR ?? join(home, '.nvm'), 'versions', 'node'), 'bin'),
          ...versionsIn(join(env.FNM_DIR ?? join(home, '.local/share/fnm'), 'node-versions'), 'installation', 'bin'),
          ...versionsIn(join(home, '.volta/tools/image/node'), 'bin'),
          ...versionsIn(join(home, '.local/share/mise/installs/node'), 'bin'),
          ...versionsIn(join(home, '.asdf/installs/nodejs'), 'bin'),
        ]
  return executablesIn([...new Set([...pathFolders(env), ...usualFolders(machine), ...managed])], 'node')
}

/** Where DSH looks for it on Windows, before it settles for PowerShell 5.1. */
export function hasPowerShell7({ env }: Machine): boolean {
  const usual = join(env.ProgramFiles ?? 'C:\\Program Files', 'PowerShell', '7')
  // Unlike `existsSync` on Windows, this does not follow the Store's alias, which only the system can.
  const holdsIt = (folder: string) => orUndefined(() => !lstatSync(join(folder, 'pwsh.exe')).isDirectory())
  return [usual, ...pathFolders(env)].some(holdsIt)
}

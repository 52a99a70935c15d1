// The pip settings that a download obeys. They are read here and passed on by name, so no other setting can break it.

import { existsSync, readFileSync, statSync } from 'node:fs'
import { basename, dirname, isAbsolute, posix, resolve, win32 } from 'node:path'
import { fileURLToPath } from 'node:url'
import { z } from 'zod'
import { orUndefined } from '../../../wire/failure.ts'
import { type Env, expandHome, homeDir, typedPath } from '../../system/environment.ts'
import { decodeText, parseJson } from '../../system/files.ts'
import { runProcess } from '../../system/process.ts'
import type { Machine } from '../candidates.ts'
import { type CallContext, neutralDir, pythonEnv, scriptArgs } from '../python.ts'
import { unexplainedFailure } from './failures.ts'

const PARSE_TIMEOUT_MS = 60_000
const ANY = /./
const TRUE = /^(1|y|yes|t|true|on)$/i
const SECONDS = /^\d+(\.\d+)?$/
/** Each setting that we pass on, with the values that we do. */
const OBEYED = {
  'index-url': ANY,
  'extra-index-url': ANY,
  'no-index': TRUE,
  'find-links': ANY,
  'trusted-host': ANY,
  proxy: ANY,
  cert: ANY,
  'client-cert': ANY,
  'keyring-provider': /^(auto|disabled|import|subprocess)$/,
  'use-feature': /^truststore$/,
  timeout: SECONDS,
  'default-timeout': SECONDS,
  retries: /^\d+$/,
  constraint: ANY,
  'require-hashes': TRUE,
  'uploaded-prior-to': ANY,
}
export type PipSettings = { [Name in keyof typeof OBEYED]?: string }

/** pip's files, weakest first. Only the base Python's own file counts: a virtual environment belongs to a project. */
export function pipConfigFiles({ env, platform }: Machine, python: string): string[] {
  const named = env.PIP_CONFIG_FILE
  if (named === '/dev/null' || named?.toLowerCase() === 'nul') return []
  const { join } = platform === 'win32' ? win32 : posix
  const home = homeDir(env)
  const file = platform === 'win32' ? 'pip.ini' : 'pip.conf'
  const inPip = (...folders: string[]): string[] => folders.map((folder) => join(folder, 'pip', file))
  let system = [...inPip(...(env.XDG_CONFIG_DIRS || '/etc/xdg').split(':')), '/etc/pip.conf']
  let user = [join(home, '.pip', file), ...inPip(env.XDG_CONFIG_HOME || join(home, '.config'))]
  if (platform === 'darwin') {
    system = inPip('/opt/homebrew/share', '/Library/Application Support')
    user.push(...inPip(join(home, 'Library/Application Support')))
  } else if (platform === 'win32') {
    system = inPip(env.ProgramData ?? 'C:\\ProgramData')
    user = inPip(home, env.APPDATA ?? join(home, 'AppData', 'Roaming'))
  }
  const site = join(python, platform === 'win32' ? '..' : '../..', file)
  return named && isAbsolute(named) && existsSync(named) ? [...system, site, named] : [...system, ...user, site]
}

function bytesOf(path: string): Buffer {
  return orUndefined(() => statSync(path).isFile() && readFileSync(path)) || Buffer.alloc(0)
}

const settingName = (name: string): string => name.toLowerCase().replace(/^--/, '').replaceAll('_', '-')

/** pip reads its files in the system's encoding, so a comment or a setting that we pass over may be in any. */
function obeyedPart(line: string): string {
  const name = /^([\w-]+)\s*[=:]/.exec(line)?.[1]
  return name && !(settingName(name) in OBEYED) ? '' : line.replace(/(?:^|\s)[#;].*/, '')
}

const ConfigEntries = z.array(z.tuple([z.string(), z.string(), z.string()]))

/** `section.name` and its value, for each entry of pip's files. Starts no process when there is no file. */
async function readConfigEntries(python: string, { env, signal }: CallContext): Promise<[string, string][]> {
  const texts = pipConfigFiles({ env, platform: process.platform }, python)
    .map((path) => decodeText(bytesOf(path), basename(path), obeyedPart))
    .filter(Boolean)
  if (texts.length === 0) return []
  const options = { label: 'Python', cwd: neutralDir(), env: pythonEnv(env), timeoutMs: PARSE_TIMEOUT_MS, signal }
  const input = JSON.stringify(texts)
  const { exitCode, stdout } = await runProcess(python, scriptArgs('pip_config.py', []), { ...options, input })
  const entries = parseJson(ConfigEntries, stdout)
  if (!entries) throw unexplainedFailure('Python', "read pip's settings to download", exitCode)
  return entries.map(([section, name, value]) => [`${section}.${settingName(name)}`, value])
}

/** Without the quotes or the trailing comment that people add, and that pip would take for part of the value. */
const withoutQuotesOrComment = (value = ''): string =>
  value
    .replace(/\s[#;]\s.*$/gm, '')
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2')

export async function readPipSettings(python: string, context: CallContext): Promise<PipSettings> {
  const found = new Map(await readConfigEntries(python, context))
  for (const [name, value = ''] of Object.entries(context.env)) {
    if (/^PIP_/i.test(name)) found.set(`env.${settingName(name.slice(4))}`, value)
  }
  const settings = Object.entries(OBEYED).flatMap(([name, allowed]) => {
    // People put their mirror under [install], which `pip download` itself would not read.
    const values = ['env', 'download', 'install', 'global'].map((section) =>
      withoutQuotesOrComment(found.get(`${section}.${name}`)),
    )
    const value = values.find(Boolean)
    return value && allowed.test(value) ? [[name, value]] : []
  })
  return Object.fromEntries(settings)
}

export const isUrl = (place: string): boolean => /^https?:/i.test(place)

/** The URLs and full paths of a list setting. A relative path would name a project's file, so it is left out. */
export function placesIn(value: string | undefined, env: Env): string[] {
  return (value ?? '').split('\n').flatMap((line) => {
    // pip splits at spaces, and so misses a folder that has one in its name.
    const whole = typedPath(line, env) ?? ''
    const words = existsSync(whole) ? [whole] : line.trim().split(/\s+/)
    return words
      .map((word) => (word.startsWith('file:///') && URL.canParse(word) ? fileURLToPath(word) : expandHome(word, env)))
      .filter((place) => isUrl(place) || isAbsolute(place))
  })
}

/** Whether a constraint file, or one that it includes, names LoopX. A remote one may: only pip can read it. */
export function namesLoopx(file: string, seen = new Set<string>()): boolean {
  if (isUrl(file)) return true
  if (seen.has(file)) return false
  seen.add(file)
  // pip reads this file itself, and reports what it cannot.
  const text = decodeText(bytesOf(file), basename(file), () => '')
  const included = [...text.matchAll(/^\s*(?:-[cr]|--constraint|--requirement)[\s=]*(\S+)/gm)]
  return (
    /^\s*loopx(?![\w.-])/im.test(text) ||
    included.some(([, name = '']) => namesLoopx(isUrl(name) ? name : resolve(dirname(file), name), seen))
  )
}

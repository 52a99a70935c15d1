// A home as one file that fits any scratch folder: JSON under zstd, with a placeholder for all that names the machine.
import { createHash } from 'node:crypto'
import { globSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { dirname, join, relative } from 'node:path'
import { constants, crc32, inflateSync, zstdCompressSync, zstdDecompressSync } from 'node:zlib'
import { CACHE } from '../../scripts/cache.mjs'
import type { Home, Host } from '../harness/index.ts'
import { makeProject } from '../harness/project.ts'
import { homeFile } from './releases.ts'

type Conversations = Record<string, { id: string; folder: string }>

export interface Recording {
  conversations: Conversations
  /** What the release's own `dsh-loopx goals --json` listed at the end. 0.2.0 had no such command. */
  goals: object[]
}

export interface Snapshot {
  recordedAt: number
  conversations: Conversations
  /** `Recording.goals` as JSON, stored like a file. */
  goals?: string
  /** Git takes no folder for a repository unless it has `refs`, which may be empty. */
  emptyFolders?: string[]
  /** By path in the home. Each character is a byte. A log has one part for each zstd frame, and other files have one. */
  files: Record<string, { mode: number; parts: string[] }>
}

export const RECEIPT = '.agents/runtime/dsh-loopx-plugin/current.json'
const KEPT = [
  RECEIPT,
  '.dsh/AGENTS.md',
  '.dsh/{sessions,storages,loopx-plugin,agent-memory}',
  '*-dir/{.loopx,work.log,a.txt,.gitignore}',
  '*-dir/.git/{HEAD,config,index,objects,refs}',
]
const PLUGIN_STATE = '.dsh/loopx-plugin/'
const GIT_OBJECT = /\/objects\/[\da-f]{2}\/[\da-f]{38}$/
/** The files whose times decide what is too old, spent or already told, each with how a time looks there. */
const TIMES = [
  { path: /^\.dsh\/(sessions|storages)\//, time: /(?<=":\s?)\d{13}\b/g },
  // Also inside a string, such as an alert's key.
  { path: /^\.dsh\/loopx-plugin\/.*\.jsonl?$/, time: /(?<![\w.-])\d{13}(?![\w.-])/g },
]
const MACHINE_PATH = /(?<![\w.}-])\/(var\/tmp|home|Users|root|work|opt|usr)\/[\w.-]+/

const sha256 = (text: string) => createHash('sha256').update(text).digest('hex')
const bytesOf = (text: string) => Buffer.from(text).toString('latin1')

/** Each placeholder with its value in this home, the more specific first. */
function placeholders({ root, bin, dshHome }: Home, conversations: Conversations): [string, string][] {
  const inName = (path: string) => path.replaceAll('/', '-')
  const hashed = Object.values(conversations).flatMap(({ folder }) => [
    [`terms-key:${folder}`, sha256(join(root, folder))],
    // Memory's names for a project, and for the folder of its logs.
    [`project-key:${folder}`, sha256(join(root, folder)).slice(0, 12)],
    [`logs-key:${folder}`, sha256(join(dshHome, 'sessions', `-${inName(join(root, folder))}--`)).slice(0, 16)],
  ])
  return [
    ...hashed,
    ['node', realpathSync(join(bin, 'node'))],
    ['python', realpathSync(join(bin, 'python3'))],
    ['home', root],
    ['home-in-name', inName(root)],
    ['cache', realpathSync(CACHE)],
    ['lock-host', `"host":"${hostname()}"`],
  ].map(([name, value]) => [`{{${name}}}`, bytesOf(value)])
}

function framesOf(log: Buffer): Buffer[] {
  const frames = []
  for (let at = 0; at < log.length; ) {
    const { buffer, engine } = zstdDecompressSync(log.subarray(at), { info: true })
    frames.push(buffer)
    at += engine.bytesWritten
  }
  return frames
}

/** Files and empty folders. */
function leavesUnder(path: string): string[] {
  const names = statSync(path).isFile() ? [] : readdirSync(path)
  return names.length > 0 ? names.flatMap((name) => leavesUnder(join(path, name))) : [path]
}

export function saveSnapshot(home: Home, { conversations, goals }: Recording, target: string): void {
  const pairs = placeholders(home, conversations)
  const blank = (text: string) => pairs.reduce((rest, [name, value]) => rest.replaceAll(value, name), text)
  const files: Snapshot['files'] = {}
  const leaves = globSync(KEPT, { cwd: home.root }).flatMap((path) => leavesUnder(join(home.root, path)))
  const pathOf = (leaf: string) => blank(relative(home.root, leaf))
  const emptyFolders = leaves.filter((leaf) => statSync(leaf).isDirectory()).map(pathOf)
  // SQLite makes its shared-memory file anew.
  for (const file of leaves.filter((leaf) => statSync(leaf).isFile() && !leaf.endsWith('-shm'))) {
    const path = pathOf(file)
    const bytes = readFileSync(file)
    const parts = (file.endsWith('.zstd') ? framesOf(bytes) : [bytes]).map((part) => blank(part.toString('latin1')))
    checkPortable(path, GIT_OBJECT.test(path) ? inflateSync(bytes).toString('latin1') : parts.join(''))
    files[path] = { mode: statSync(file).mode & 0o777, parts }
  }
  const listed = blank(bytesOf(JSON.stringify(goals)))
  const snapshot: Snapshot = { recordedAt: Date.now(), conversations, goals: listed, emptyFolders, files }
  mkdirSync(dirname(target), { recursive: true })
  writeFileSync(
    target,
    zstdCompressSync(JSON.stringify(snapshot), { params: { [constants.ZSTD_c_compressionLevel]: 19 } }),
  )
}

function checkPortable(path: string, text: string): void {
  const left = MACHINE_PATH.exec(text)?.[0] ?? text.split(/[^\w.-]+/).find((word) => word === hostname())
  if (left) throw new Error(`${path} still names ${left}. Add a placeholder for it.`)
  // A database survives only replacements of the same length, which the hashed keys are.
  if (path.includes('.sqlite') && /\{\{(home|node|python|cache|lock-host)/.test(text)) {
    throw new Error(`${path} is a database that holds a path, so it cannot move. Store it as SQL instead.`)
  }
}

const readSnapshot = (source: string): Snapshot => JSON.parse(zstdDecompressSync(readFileSync(source)).toString())

/** Writes the recorded files into `home`, with DSH's and the plugin's times moved on as if it had been killed just now. */
export async function restoreSnapshot(home: Home, source: string): Promise<Recording> {
  const snapshot = readSnapshot(source)
  for (const { folder } of Object.values(snapshot.conversations)) await makeProject(join(home.root, folder))
  return unpack(snapshot, placeholders(home, snapshot.conversations), '', home.root)
}

/**
 * Writes only `dshHome`/loopx-plugin, with its times moved on likewise. It needs no DSH, LoopX or git.
 * The records name projects beside `dshHome`, which are not made.
 */
export function restorePluginState(dshHome: string, release: string, kind: Host['kind'] = 'wheel'): Recording {
  const pairs: [string, string][] = [['{{home}}', bytesOf(dirname(dshHome))]]
  return unpack(readSnapshot(homeFile(release, { kind })), pairs, PLUGIN_STATE, join(dshHome, 'loopx-plugin'))
}

/** Each line of a goal's record opens with the CRC-32 of its rest, in which paths and times have changed. */
function withSumsRenewed(text: string): string {
  const sumOf = (rest: string) => crc32(Buffer.from(rest, 'latin1')).toString(16).padStart(8, '0')
  return text.replace(/^\{"sum":"\w{8}",(.*)$/gm, (_line, rest) => `{"sum":"${sumOf(rest)}",${rest}`)
}

/** Writes what was recorded below the folder `from` into the folder `to`. */
function unpack(snapshot: Snapshot, pairs: [string, string][], from: string, to: string): Recording {
  const { recordedAt, conversations, goals = '[]', emptyFolders = [], files } = snapshot
  const age = Date.now() - recordedAt
  const fill = (text: string) => pairs.reduce((rest, [name, value]) => rest.replaceAll(name, () => value), text)
  const placeOf = (path: string) => join(to, fill(path.slice(from.length)))
  const frame = (part: Buffer) => zstdCompressSync(part, { params: { [constants.ZSTD_c_checksumFlag]: 1 } })
  function restored(path: string, text: string): Buffer {
    const time = TIMES.find((each) => each.path.test(path))?.time
    const moved = fill(time ? text.replace(time, (then) => `${Number(then) + age}`) : text)
    return Buffer.from(path.startsWith(`${PLUGIN_STATE}goals-v2/`) ? withSumsRenewed(moved) : moved, 'latin1')
  }

  for (const path of emptyFolders.filter((each) => each.startsWith(from))) {
    mkdirSync(placeOf(path), { recursive: true, mode: 0o700 })
  }
  for (const [path, { mode, parts }] of Object.entries(files).filter(([each]) => each.startsWith(from))) {
    const filled = parts.map((part) => restored(path, part))
    mkdirSync(dirname(placeOf(path)), { recursive: true, mode: 0o700 })
    writeFileSync(placeOf(path), Buffer.concat(path.endsWith('.zstd') ? filled.map(frame) : filled), { mode })
  }
  return { conversations, goals: JSON.parse(restored(`${PLUGIN_STATE}goals.json`, goals).toString()) }
}

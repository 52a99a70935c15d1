// What a DSH process starts and uses, seen from outside. CPU time and memory come from Linux's /proc.
import { copyFileSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Env, Home } from '../smoke/harness/index.ts'

const TICKS_A_SECOND = 100

export interface Child {
  args: string[]
  start: number
  end?: number
}

const logOf = (home: Home): string => join(home.root, 'spawn-log.jsonl')

/** The environment that makes a DSH in this home list its children. */
export function spawnLogEnv(home: Home): Env {
  // The model's shell inherits it on rc.8, and its sandbox hides a checkout under /tmp.
  const copy = join(home.root, 'spawn-log.cjs')
  copyFileSync(join(import.meta.dirname, 'spawn-log.cjs'), copy)
  const preload = `--require ${JSON.stringify(copy)}`
  return { BENCH_SPAWN_LOG: logOf(home), NODE_OPTIONS: `${home.host.webEnv?.NODE_OPTIONS ?? ''} ${preload}` }
}

/** The processes that DSH started at or after `since`. */
export function children(home: Home, since = 0): Child[] {
  const found = new Map<string, Child>()
  const lines = existsSync(logOf(home)) ? readFileSync(logOf(home), 'utf8').split('\n').slice(0, -1) : []
  for (const { id, ...entry } of lines.map((line) => JSON.parse(line))) found.set(id, { ...found.get(id), ...entry })
  return [...found.values()].filter(({ start }) => start >= since)
}

/** The plugin's own calls. The model's run inside a shell. */
export function loopxCalls(home: Home, since = 0): Child[] {
  return children(home, since).filter(({ args }) => args.some((arg) => arg.endsWith('launcher.py')))
}

export function mostAtOnce(calls: Child[]): number {
  const runningAt = (time: number) => calls.filter(({ start, end = Infinity }) => start <= time && time < end).length
  return Math.max(0, ...calls.map(({ start }) => runningAt(start)))
}

/** User and system time of a process and of its children that have ended. */
export function cpuSeconds(pid: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8')
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_A_SECOND
}

/** Resident memory of a process and of its live descendants. */
export function residentMb(pid: number): number {
  const own = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024
  const below = readdirSync(`/proc/${pid}/task`)
    .flatMap((task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').split(' '))
    .filter(Boolean)
  return below.reduce((sum, child) => sum + residentMb(Number(child)), own)
}

/** The resident part of malloc's main heap, which keeps freed memory that lies below any block still in use. */
export function mallocMb(pid: number): number {
  const regions = readFileSync(`/proc/${pid}/smaps`, 'utf8').matchAll(/\[heap\][\s\S]*?Rss:\s*(\d+)/g)
  return [...regions].reduce((sum, [, size]) => sum + Number(size), 0) / 1024
}

/** The subcommand of a LoopX call. */
export function commandOf({ args }: Child): string {
  return args[args.indexOf('json') + 1] ?? '?'
}

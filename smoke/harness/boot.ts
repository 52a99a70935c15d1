// Starts and ends real DSH processes.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type Client, connect } from './client.ts'
import type { Env, Finished, Home } from './home.ts'
import { waitFor } from './wait.ts'

export interface BootOptions {
  /** The scripted model. Without one, a model request fails without leaving the machine. */
  model?: { url: string }
  /** 'gateway' reaches that model through DSH's `llm-pi-ai` row, as a custom provider would be. See `GATEWAY`. */
  adapter?: 'deepseek' | 'gateway'
  env?: Env
  /** Settings by row id, such as `{ 'loopx-driver': { maxIdleTurns: 1 } }`. */
  settings?: Record<string, unknown>
  /** Ids of rows to switch off. */
  disabled?: string[]
  /** How often DSH itself retries a failed model request, with almost no pause. Unset: 5 times in about 16 s. */
  providerRetries?: number
  /** Further patch entries, as in cordis.patch.yml. */
  patch?: object[]
  /** The default is any free port. */
  port?: number
  /** Copy DSH's output to this process's stderr as it comes. */
  echo?: boolean
}

export interface Exit {
  code: number | null
  signal: NodeJS.Signals | null
}

export interface Dsh extends Client {
  home: Home
  /** As printed, with the launch token where the host has one: open this in a browser. */
  url: string
  port: number
  pid: number
  msToUrl: number
  exited: Promise<Exit>
  /** Everything that the process has printed so far. */
  output(): string
  /** SIGKILL: a crash, with no chance to flush. */
  kill(): Promise<Exit>
  /** SIGTERM, then SIGKILL if it is still there after `graceMs`. */
  stop(graceMs?: number): Promise<Exit>
  /** Stop it if it still runs, and boot the same home with the same options but for `changes`. */
  restart(changes?: BootOptions): Promise<Dsh>
}

/** The routes of `adapter: 'gateway'`. Conversations start on `model`; a request's `raw.model` says which one it is for. */
export const GATEWAY = { provider: 'gateway', model: 'scripted-main', secondModel: 'scripted-spare' }

function gatewayEntries({ model }: BootOptions, retryPolicy: object | undefined): object[] {
  if (!model) throw new Error("adapter: 'gateway' needs a model.")
  const models = [GATEWAY.model, GATEWAY.secondModel].map((id) => ({
    id,
    name: id,
    contextWindow: 1_000_000,
    maxTokens: 8192,
  }))
  const route = { apiKeyEnv: 'DEEPSEEK_API_KEY', api: 'openai-completions', baseURL: model.url, retryPolicy, models }
  return [
    { id: 'llm-pi-ai', config: { providers: { [GATEWAY.provider]: route } } },
    { id: 'agent-default-model', config: { provider: GATEWAY.provider, model: GATEWAY.model } },
  ]
}

async function patchArgs(home: Home, options: BootOptions): Promise<string[]> {
  const { settings = {}, disabled = [], providerRetries: maxRetries, patch = [] } = options
  // The longest delay stays DSH's own, because it also decides which Retry-After values DSH waits for.
  const retryPolicy =
    maxRetries === undefined ? undefined : { mode: 'normal', maxRetries, backoff: { initialDelayMs: 10 } }
  const entries = [
    ...Object.entries(settings).map(([id, config]) => ({ id, config })),
    ...[...(home.host.brokenRows ?? []), ...disabled].map((id) => ({ id, disabled: true })),
    ...(retryPolicy ? [{ id: 'llm-deepseek', config: { retryPolicy } }] : []),
    ...(options.adapter === 'gateway' ? gatewayEntries(options, retryPolicy) : []),
    ...patch,
  ]
  if (entries.length === 0) return []
  const file = join(home.root, `patch-${randomUUID()}.yml`)
  await writeFile(file, JSON.stringify(entries))
  return ['--patch', file]
}

function envFor({ model, env }: BootOptions): Env {
  return { ...(model && { DEEPSEEK_BASE_URL: model.url, DEEPSEEK_SEARCH_BASE_URL: model.url }), ...env }
}

/** Run one task in the headless profile, to its end. The home needs `profiles: ['headless']`. */
export async function runHeadless(home: Home, task: string, options: BootOptions = {}): Promise<Finished> {
  return home.dsh(['--profile', 'headless', ...(await patchArgs(home, options)), task], envFor(options))
}

const INIT_ROW = 'loopx-init-command'

const running = new Set<() => void>()
process.once('exit', () => {
  for (const reap of running) reap()
})

/** Boot the web profile. Resolves once DSH has printed its URL; rejects, with its output, if it never does. */
export async function bootWeb(home: Home, options: BootOptions = {}): Promise<Dsh> {
  const args = ['--profile', 'web', ...(await patchArgs(home, options)), '--port', `${options.port ?? 0}`, '--no-open']
  const program = await home.host.install()
  const setsUpAsUsual = !options.disabled?.includes(INIT_ROW) && !options.settings?.[INIT_ROW]
  // Loaded late, since the clean Debian has no checkout, which home.ts needs.
  if (setsUpAsUsual && process.env.SMOKE_PRELOADED_LOOPX) await (await import('./home.ts')).copyFirstSetUp(home)
  const started = performance.now()
  const env = { ...home.env, ...home.host.webEnv, ...envFor(options) }
  const child = spawn(program, args, { cwd: home.workspace, env, stdio: ['ignore', 'pipe', 'pipe'] })

  let output = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      output += text
      if (options.echo) process.stderr.write(text)
    })
  }
  const reap = () => void child.kill('SIGKILL')
  running.add(reap)
  const exited = new Promise<Exit>((resolve) => {
    child.once('exit', (code, signal) => resolve({ code, signal }))
    child.once('error', (error) => {
      output += error.message
      resolve({ code: null, signal: null })
    })
  }).finally(() => running.delete(reap))

  function kill(): Promise<Exit> {
    reap()
    return exited
  }
  function stop(graceMs = 15_000): Promise<Exit> {
    child.kill('SIGTERM')
    const timer = setTimeout(reap, graceMs)
    return exited.finally(() => clearTimeout(timer))
  }
  home.cleanups.push(stop)

  try {
    const printedUrl = () => {
      if (!running.has(reap)) throw new Error(`DSH ended (${child.exitCode ?? child.signalCode}) before its URL`)
      return /^dsh web: (http\S+)\s/m.exec(output)?.[1]
    }
    const url = await waitFor(printedUrl, { timeoutMs: 180_000, what: "DSH's URL" })
    const msToUrl = Math.round(performance.now() - started)
    return {
      ...(await connect(home.host, url, home.workspace)),
      home,
      url,
      port: Number(new URL(url).port),
      pid: child.pid as number,
      msToUrl,
      exited,
      output: () => output,
      kill,
      stop,
      restart: (changes) => stop().then(() => bootWeb(home, { ...options, ...changes })),
    }
  } catch (cause) {
    await kill()
    throw new Error(`${(cause as Error).message}\n${output}`, { cause })
  }
}

import { delimiter, dirname } from 'node:path'
import { z } from 'zod'
import { createRuntime } from '../platform/runtime/index.ts'
import { type Env, pathKey } from '../platform/system/environment.ts'
import { parseJson } from '../platform/system/files.ts'
import type { LogSource } from './backfill.ts'

const TIMEOUT_MS = 10 * 60_000
const Summary = z.object({ new_user_messages: z.int(), unreadable: z.array(z.unknown()) })

/** Reads one conversation with memory-scan.py, which streams and keeps its place in the log. */
export function streamWithScan(storeArgs: readonly string[]): LogSource['stream'] {
  return async (folder, signal) => {
    const args = [...storeArgs, '--sessions', folder]
    const runtime = createRuntime(withOwnNode(process.env))
    const { stdout } = await runtime.python('memory-scan.py', args, { signal, timeoutMs: TIMEOUT_MS })
    const summary = parseJson(Summary, stdout)
    return summary?.unreadable.length === 0 ? { stored: summary.new_user_messages } : undefined
  }
}

/** Without libzstd the scan needs a Node, and no receipt names one until LoopX is installed. */
function withOwnNode(env: Env): Env {
  const key = pathKey(env)
  return { ...env, [key]: [env[key], dirname(process.execPath)].filter(Boolean).join(delimiter) }
}

import { existsSync } from 'node:fs'
import { z } from 'zod'
import { Failure, type Hint } from '../../../wire/failure.ts'
import { withoutVariables } from '../../system/environment.ts'
import { parseJson } from '../../system/files.ts'
import { runProcess } from '../../system/process.ts'
import { nodeCandidates } from '../candidates.ts'
import { type CallContext, neutralDir, PROBE_TIMEOUT_MS } from '../python.ts'
import type { Tool } from '../receipt.ts'
import { atLeast, MIN_NODE } from '../versions.ts'

const Reply = z.object({ path: z.string(), version: z.string() })
const PROBE = '"\\ndsh-loopx-probe " + JSON.stringify({ path: process.execPath, version: process.versions.node })'

/** LoopX looks Node up by this name. A DSH built as one executable, or run by Electron, has another. */
const isNamedNode = (path: string): boolean => /[/\\]node(\.exe)?$/i.test(path)

async function probeNode(path: string, { env, signal }: CallContext): Promise<Tool | undefined> {
  const options = { label: 'Node', cwd: neutralDir(), env: withoutVariables(env, /^NODE_OPTIONS$/), signal }
  const running = runProcess(path, ['-p', PROBE], { ...options, timeoutMs: PROBE_TIMEOUT_MS })
  const result = await running.catch(() => undefined)
  signal?.throwIfAborted()
  const reply = parseJson(Reply, /^dsh-loopx-probe (.*)/m.exec(result?.stdout ?? '')?.[1])
  // A shim's choice depends on the working folder, so pin what it ran.
  return reply && { version: reply.version, path: isNamedNode(reply.path) ? reply.path : path }
}

/** A Node that LoopX accepts: the first of `preferred` that is one, else one from PATH or a usual place. */
export async function findNode(context: CallContext, preferred: readonly string[]): Promise<Tool> {
  const candidates = nodeCandidates({ env: context.env, platform: process.platform })
  const tooOld = new Set<string>()
  for (const path of new Set([...preferred.filter((path) => isNamedNode(path) && existsSync(path)), ...candidates])) {
    const node = await probeNode(path, context)
    if (node && atLeast(node.version, MIN_NODE)) return node
    if (node) tooOld.add(node.version)
  }
  const found = tooOld.size > 0 ? `only ${[...tooOld].join(', ')}` : 'none'
  const hint: Hint = ({ retry }) => `Install a newer Node.js (24 is a good choice), then run ${retry}.`
  throw new Failure('node_missing', `LoopX needs Node.js ${MIN_NODE} or newer; found ${found}.`, hint)
}

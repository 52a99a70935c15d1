// DSH's shell without DSH: real bash, in the same bubblewrap, with the same limits on output. It does not import vitest.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { appendFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Readable } from 'node:stream'
import type { Sandbox, SandboxedCommand, ShellStream } from '../../../src/platform/host/shell.ts'

const KEPT_BYTES = 64_000
const MAX_SPILL_BYTES = 64 * 2 ** 20

interface Options {
  /** With full access, the default, only a command that asks for it is confined. The others hide /tmp or keep it read-only. */
  mode?: 'danger-full-access' | 'workspace-write' | 'read-only'
  /** Added to this process's environment. A `bwrap` on its PATH is used by commands, and never to confine them. */
  env?: Record<string, string | undefined>
}

export function plainSandbox({ mode = 'danger-full-access', env }: Options = {}): Sandbox {
  function confinement({ writesOnly, workdir }: SandboxedCommand): string[] {
    if (mode === 'danger-full-access' && !writesOnly) return []
    const root = writesOnly ?? workdir
    const writable = mode === 'read-only' ? [] : ['--tmpfs', '/tmp', '--bind', root, root]
    return [...'/usr/bin/bwrap --ro-bind / / --dev /dev --proc /proc --die-with-parent'.split(' '), ...writable, '--']
  }
  return {
    platform: process.platform,
    hasFullAccess: () => mode === 'danger-full-access',
    async run(request) {
      request.signal.throwIfAborted()
      const [program = '', ...args] = [...confinement(request), 'bash', '-c', request.command]
      const child = spawn(program, args, {
        cwd: request.workdir,
        env: { ...process.env, NO_COLOR: '1', TERM: 'dumb', ...env, ...request.env },
        stdio: ['ignore', 'pipe', 'pipe'],
        detached: true,
      })
      const [stdout, stderr] = [collect(child.stdout, request.stdoutMaxBytes), collect(child.stderr)]
      const deadline = AbortSignal.timeout(request.timeoutMs)
      const ending = AbortSignal.any([request.signal, deadline])
      const kill = () => child.pid && process.kill(-child.pid, 'SIGKILL')
      ending.addEventListener('abort', kill)
      const [exitCode] = await once(child, 'close').finally(() => ending.removeEventListener('abort', kill))
      return { exitCode, timedOut: deadline.aborted, stdout: stdout(), stderr: stderr() }
    },
  }
}

function collect(stream: Readable, keptBytes = KEPT_BYTES): () => ShellStream {
  const spillPath = join(tmpdir(), `plain-sandbox-${randomUUID()}.log`)
  let [kept, total] = [Buffer.alloc(0), 0]
  stream.on('data', (chunk: Buffer) => {
    const all = Buffer.concat([kept, chunk])
    const unwritten = total > keptBytes ? chunk : all
    total += chunk.length
    if (total > MAX_SPILL_BYTES) rmSync(spillPath, { force: true })
    else if (total > keptBytes) appendFileSync(spillPath, unwritten)
    kept = all.subarray(-keptBytes)
  })
  return () => {
    const truncated = total > keptBytes
    return { text: kept.toString(), truncated, ...(truncated && total <= MAX_SPILL_BYTES && { spillPath }) }
  }
}

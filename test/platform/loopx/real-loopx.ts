// Runs the scripted worker against a real LoopX with no DSH in between: bash stands in for DSH's tool.
import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { execa } from 'execa'
import type { ModelMessage } from '../../../smoke/harness/model.ts'
import { type OwnWayOptions, ownWayWorker } from '../../../smoke/harness/own-way-worker.ts'
import { loopxTerminal, makeProject } from '../../../smoke/harness/project.ts'
import type { Runtime } from '../../../src/platform/runtime/index.ts'

export const THREAD = 'session-1'

export type RealLoopx = Awaited<ReturnType<typeof realLoopx>>

/** Installs one release with `pip install --target`. It and all its state are removed afterwards. */
export async function withRelease(version: string, options: OwnWayOptions, use: (real: RealLoopx) => Promise<void>) {
  const python = process.env.PYTHON_BIN || 'python3'
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'loopx-release-')))
  try {
    const target = join(scratch, 'site')
    await execa(python, ['-m', 'pip', 'install', '--quiet', '--no-compile', '--target', target, `loopx==${version}`])
    await use(await realLoopx(python, target, scratch, options))
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 })
  }
}

async function realLoopx(python: string, target: string, scratch: string, options: OwnWayOptions) {
  const [bin, home, tmp] = ['bin', 'home', 'tmp'].map((name) => join(scratch, name)) as [string, string, string]
  for (const dir of [bin, home, tmp]) await mkdir(dir, { recursive: true })
  const launcher = join(bin, 'loopx')
  const main = 'import sys; from loopx.entrypoint import main; sys.exit(main())'
  const script = `#!/bin/sh\nexec "$PYTHON" -c '${main}' --runtime-root "$PWD/.loopx/runtime" "$@"\n`
  await writeFile(launcher, script, { mode: 0o755 })
  const env = {
    PATH: [bin, dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: home,
    TMPDIR: tmp,
    PYTHON: python,
    PYTHONPATH: target,
    DSH_SESSION_ID: THREAD,
    LOOPX_USAGE_PING: '0',
    LOOPX_EFFECT_RUNTIME_IDLE_MS: '15000',
  }
  const cwd = await makeProject(join(scratch, 'project'))
  const shared = { cwd, extendEnv: false, reject: false, stdin: 'ignore' } as const

  const runtime: Runtime = {
    async loopx(args, { env: added }) {
      const { exitCode = 1, stdout, stderr } = await execa(launcher, args, { ...shared, env: { ...env, ...added } })
      return { exitCode, stdout, stderr }
    },
  }

  const worker = ownWayWorker(options)
  const messages: ModelMessage[] = []
  /** One turn. It is cut, as by a crash, before the first command that holds `cutBefore`. */
  async function say(text: string, cutBefore?: string): Promise<string> {
    messages.push({ role: 'user', text })
    for (;;) {
      const reply = await worker({ system: '', messages, tools: ['bash'], raw: {} })
      if ('text' in reply) {
        messages.push({ role: 'assistant', text: reply.text })
        return reply.text
      }
      const { command } = (reply as { tool: { args: { command: string } } }).tool.args
      const cutAt = command.split('\n').findIndex((line) => cutBefore && line.includes(cutBefore))
      const typed = cutAt < 0 ? command : [...command.split('\n').slice(0, cutAt), ')'].join('\n')
      const { all } = await execa('bash', ['-c', typed], { ...shared, env, all: true })
      if (cutAt >= 0) return ''
      messages.push({ role: 'tool', text: all })
    }
  }

  return { scratch, cwd, runtime, say, terminal: loopxTerminal({ launcher, env, cwd }) }
}

// A warm start to DSH's URL, with the plugin and without.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import type { Home, Host } from '../smoke/harness/index.ts'
import { alternate, type Cost, compare, figure } from './figures.ts'
import { openBare, openBench } from './goals.ts'
import { cpuSeconds, loopxCalls, spawnLogEnv } from './processes.ts'

/** Single rounds differ by a third. */
const ROUNDS = 101

/** The harness polls for the URL, which is too coarse for this. */
async function boot(home: Home): Promise<Cost & { calls: number }> {
  const program = await home.host.install()
  const started = Date.now()
  const dsh = spawn(program, ['--profile', 'web', '--port', '0', '--no-open'], {
    cwd: home.workspace,
    env: { ...home.env, ...spawnLogEnv(home) },
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: 180_000,
  })
  const exited = once(dsh, 'exit')
  try {
    for await (const line of createInterface(dsh.stdout)) {
      if (!line.startsWith('dsh web: http')) continue
      const wall = (Date.now() - started) / 1000
      return { wall, cpu: cpuSeconds(dsh.pid as number), calls: loopxCalls(home, started).length }
    }
    throw new Error('DSH ended before its URL.')
  } finally {
    dsh.kill()
    await exited
  }
}

export async function start(host: Host): Promise<void> {
  const scene = await openBench(host)
  const bare = await openBare(host)
  try {
    await Promise.all([scene.dsh.stop(), bare.dsh.stop()])
    const { measured, baseline } = await alternate(ROUNDS, {
      measured: () => boot(scene.home),
      baseline: () => boot(bare.home),
    })
    compare(measured, baseline, 1.2)
    const calls = measured.reduce((sum, each) => sum + each.calls, 0)
    figure('LoopX processes', `${calls} before the URL`, { text: 'none', met: calls === 0 })
  } finally {
    await Promise.all([scene.close(), bare.close()])
  }
}

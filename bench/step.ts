// From the end of one turn's last command to the next turn's first request, beside seven fresh LoopX processes.
import { randomUUID } from 'node:crypto'
import { execa } from 'execa'
import { type Home, type Host, installedLoopx } from '../smoke/harness/index.ts'
import { type Cost, compare, costOf, figure } from './figures.ts'
import { heldWorker, makeTemplate, openBench, PAIR, THREAD, timeGap, untilHeld } from './goals.ts'
import { type Child, commandOf, loopxCalls } from './processes.ts'

const ROUNDS = 4

/** Binding, admission and text, then binding and admission twice more. */
async function sevenProcesses(home: Home, cwd: string): Promise<void> {
  const turn = [...PAIR, '--runtime-profile', 'generic_cli', '--turn-instance-id', `bench-${randomUUID()}`]
  const binding = ['resolve-agent-thread', ...THREAD]
  const admission = ['quota', 'should-run', ...turn, '--include-detail', 'scheduler']
  const text = ['heartbeat-prompt', '--thin', ...turn]
  const state = ['--runtime-root', '.loopx/runtime', '--registry', '.loopx/registry.json', '--format', 'json']
  for (const args of [binding, admission, text, binding, admission, binding, admission]) {
    await execa(await installedLoopx(), [...state, ...args], { cwd, env: home.env, extendEnv: false })
  }
}

export async function step(host: Host): Promise<void> {
  const scene = await openBench(host)
  try {
    const template = await makeTemplate(scene.home)
    await sevenProcesses(scene.home, template)
    const [measured, baseline]: [Cost[], Cost[]] = [[], []]
    const gaps: { from: number; to: number }[] = []
    const chat = await scene.chat(heldWorker(ROUNDS + 1))
    await chat.startGoal()
    for (let round = 0; round < ROUNDS; round++) {
      const release = await untilHeld(chat)
      // DSH is waiting for the command, so the baseline has the machine as the measurement will.
      baseline.push(await costOf(() => sevenProcesses(scene.home, template)))
      const from = Date.now()
      const gap = await timeGap(scene, chat, release)
      measured.push(gap)
      gaps.push({ from, to: from + Math.round(gap.wall * 1000) })
    }

    compare(measured, baseline, 0.25)
    for (const { from, to } of gaps) {
      const calls = loopxCalls(scene.home, from).filter(({ start }) => start < to)
      const span = (call: Child) => `${commandOf(call)} ${call.start - from}-${(call.end ?? to) - from}`
      figure('profile, in ms', `${calls.map(span).join(', ')}, request ${to - from}`)
    }
  } finally {
    await scene.close()
  }
}

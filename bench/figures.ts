// Timing, and the lines that a benchmark prints.
import type { Histogram } from 'node:perf_hooks'
import { cpuSeconds } from './processes.ts'

const LONGEST_STALL_MS = 100

/** In seconds. */
export interface Cost {
  wall: number
  cpu: number
}

/** Returns a function that gives the cost since now, of that process and its children. */
export function stopwatch(pid = process.pid): () => Cost {
  const [wall, cpu] = [performance.now(), cpuSeconds(pid)]
  return () => ({ wall: (performance.now() - wall) / 1000, cpu: cpuSeconds(pid) - cpu })
}

export async function costOf(work: () => Promise<unknown>): Promise<Cost> {
  const elapsed = stopwatch()
  await work()
  return elapsed()
}

/** The sides take turns at going first, so that neither always follows the other. */
export async function alternate<T>(
  rounds: number,
  sides: { measured(): Promise<T>; baseline(): Promise<T> },
): Promise<{ measured: T[]; baseline: T[] }> {
  const [measured, baseline]: [T[], T[]] = [[], []]
  for (let round = 0; round < rounds; round++) {
    if (round % 2) baseline.push(await sides.baseline())
    measured.push(await sides.measured())
    if (round % 2 === 0) baseline.push(await sides.baseline())
  }
  return { measured, baseline }
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  const middle = (sorted.length - 1) / 2
  return ((sorted[Math.floor(middle)] as number) + (sorted[Math.ceil(middle)] as number)) / 2
}

export function figure(label: string, text: string, target?: { text: string; met: boolean }): void {
  const verdict = target ? `  [target ${target.text}: ${target.met ? 'met' : 'MISSED'}]` : ''
  console.log(`  ${label.padEnd(22)}${text}${verdict}`)
}

/** Rounds are paired, so that a change in the machine's load falls on both sides. The target is for wall time. */
export function compare(measured: Cost[], baseline: Cost[], limit: number): void {
  for (const kind of ['wall', 'cpu'] as const) {
    const seconds = (costs: Cost[]) => median(costs.map((cost) => cost[kind])).toFixed(2)
    const ratios = measured.map((cost, round) => cost[kind] / (baseline[round] as Cost)[kind])
    const range = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)} in ${ratios.length} rounds`
    figure(
      kind === 'wall' ? 'wall time' : 'CPU time',
      `${seconds(measured)} s, baseline ${seconds(baseline)} s, ratio ${median(ratios).toFixed(2)} (${range})`,
      kind === 'wall' ? { text: `${limit} or less`, met: median(ratios) <= limit } : undefined,
    )
  }
}

export function longestStall(stalls: Histogram): void {
  const longest = stalls.max / 1e6
  figure("event loop's longest stall", ` ${longest.toFixed(0)} ms`, {
    text: `under ${LONGEST_STALL_MS} ms`,
    met: longest < LONGEST_STALL_MS,
  })
}

import { readFileSync } from 'node:fs'
import { expect } from 'vitest'
import type { RunOptions } from '../../../src/platform/runtime/launcher.ts'
import type { RunResult } from '../../../src/platform/system/process.ts'

export const pair = { goalId: 'demo', agentId: 'worker' }

export interface Exchange {
  args?: string[]
  exitCode: number
  /** Parsed JSON, or the text itself when it is a string. */
  reply?: unknown
  stderr?: string
}

/** What a real LoopX answered; scripts/record-loopx.ts writes these. */
export function recorded(name: string, version = '2.1.1'): Exchange[] {
  return JSON.parse(readFileSync(new URL(`../../fixtures/loopx/${version}/${name}.json`, import.meta.url), 'utf8'))
}

/** A recorded reply with some fields replaced, each named by its dotted path. */
export function altered(name: string, changes: Record<string, unknown>): Exchange[] {
  const exchanges = recorded(name)
  for (const [path, value] of Object.entries(changes)) {
    const keys = path.split('.')
    const parent = keys.slice(0, -1).reduce((at, key) => at[key], exchanges[0].reply)
    parent[keys.at(-1)] = value
  }
  return exchanges
}

/** A project whose LoopX gives these answers in order. The argv must be the recorded one, so no fixture goes stale. */
export function replay(answers: (Exchange | Error)[], signal?: AbortSignal) {
  const calls: { args: readonly string[]; options: RunOptions }[] = []
  async function loopx(args: readonly string[], options: RunOptions): Promise<RunResult> {
    const answer = answers[calls.push({ args, options }) - 1]
    if (!answer) throw new Error('LoopX was asked once too often')
    if (answer instanceof Error) throw answer
    const { exitCode, reply = '', stderr = '' } = answer
    if (answer.args) expect(args).toEqual(answer.args)
    return { exitCode, stdout: typeof reply === 'string' ? reply : JSON.stringify(reply), stderr }
  }
  return { runtime: { loopx }, cwd: '/project', signal, calls }
}

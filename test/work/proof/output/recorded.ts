// What real runners printed, as scripts/record-runners.ts recorded it.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'

export const RUNNERS = ['pytest', 'unittest', 'jest', 'vitest', 'node-spec', 'node-tap', 'mocha', 'go', 'cargo']

export function recorded(runner, name) {
  const file = join(import.meta.dirname, '../../../fixtures/runners', `${runner}.json`)
  return JSON.parse(readFileSync(file, 'utf8'))[name].join('\n')
}

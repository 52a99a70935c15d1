import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readChanges } from '../../../src/goal/report/build.ts'
import { Series } from '../../../src/platform/git/series.ts'
import { Recording } from '../../../src/work/checkpoints/recording.ts'
import { scratch, write } from '../../platform/runtime/scratch.ts'

test("what a job writes while its span is cut at a turn's end is the goal's", async () => {
  const root = scratch()
  const project = join(root, 'project')
  for (const name of ['a', '.env']) write(join(project, name), '0')
  const series = new Series({ gitDir: join(root, 'state'), project })
  let isJobRunning = true
  const recording = new Recording(series, {
    hasJobSince: () => isJobRunning,
    // Asked for between the two spans.
    pinned() {
      if (isJobRunning) for (const name of ['by-job', '.env']) writeFileSync(join(project, name), 'job')
      return []
    },
    hasBegun: () => false,
    noteBegun: () => undefined,
  })
  await recording.toolCalled('agent', { command: 'serve' }, { turn: 1 })
  write(join(project, 'a'), '1')
  await recording.turnEnded('agent')
  isJobRunning = false
  await recording.turnEnded('agent')

  const { files } = await readChanges(series.repository)
  expect(files.map(({ path }) => path).sort()).toEqual(['a', 'by-job'])
  expect((await series.list()).at(-1).leftOutChanges).toEqual([{ path: '.env', kind: 'changed' }])
})

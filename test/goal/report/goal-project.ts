// A project whose goal takes real checkpoints, in a scratch home.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { systemPython } from '../../../scripts/toolchain.mjs'
import { checkpointsOf } from '../../../src/goal/report/build.ts'
import { Series } from '../../../src/platform/git/series.ts'
import { scratch, write } from '../../platform/runtime/scratch.ts'
import { recordWith } from '../samples.ts'

export function goalIn(files) {
  const root = scratch()
  for (const name of ['DSH_HOME', 'DSH_AGENTS_HOME']) vi.stubEnv(name, join(root, name))
  vi.stubEnv('PYTHON_BIN', systemPython())
  onTestFinished(() => vi.unstubAllEnvs())
  const project = join(root, 'my 项目')
  const put = (more) =>
    Object.entries(more).map(([name, text]) =>
      text === null ? rmSync(join(project, name)) : write(join(project, name), text),
    )
  put(files)
  const record = recordWith({ project, goalFolder: project })
  const series = new Series({ ...checkpointsOf(record), project })
  let turn = 0
  async function turnWriting(more) {
    await series.open({ turn: ++turn })
    put(more)
    await series.close()
  }
  return { project, record, put, series, turnWriting }
}

// An original repository and a goal's copy of it, with real git, npm, pnpm and Python.
import { join } from 'node:path'
import { execa } from 'execa'
import { vi } from 'vitest'
import { writeFiles } from '../../../smoke/harness/calculators.ts'
import { findWayToOriginal } from '../../../src/platform/copies/leaks.ts'
import { copyExtras, listExtras } from '../../../src/work/branches/dependencies.ts'
import { scratch } from '../../platform/runtime/scratch.ts'
import { plainSandbox } from '../proof/plain-sandbox.ts'

export const { signal } = new AbortController()
export const COMMIT = 'git add -A && git -c user.name=t -c user.email=t@example.invalid commit -qm start'

/** `files` are committed, and `prepare` then runs in the original. */
export async function openOriginal(files, prepare = 'true') {
  const root = scratch()
  vi.stubEnv('DSH_HOME', join(root, 'home'))
  const [original, copy] = [join(root, 'work', '项目'), join(root, 'home', 'copies', 'goal')]
  const shellIn = (cwd) => (line, options) => execa('bash', ['-ec', line], { cwd, stdin: 'ignore', ...options })
  const [inOriginal, inCopy] = [shellIn(original), shellIn(copy)]
  await writeFiles(original, files)
  await inOriginal(`git init -q && ${COMMIT} && ${prepare}`)
  return {
    root,
    original,
    copy,
    inOriginal,
    inCopy,
    async makeCopy() {
      await execa('git', ['clone', '-q', original, copy])
      await copyExtras(original, copy, await listExtras(original, signal), signal)
    },
    passes: async (command, env) => !(await inCopy(command, { env, reject: false })).failed,
    wayOf: (command, env) =>
      findWayToOriginal({ original, copy, check: { command, folder: copy }, sandbox: plainSandbox({ env }), signal }),
  }
}

// Two checkpoints of a project, written straight into a repository by one git process.
import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll } from 'vitest'
import { textOfPath } from '../../../../src/platform/git/git.ts'
import { blobIdOf } from '../../../../src/platform/git/versions.ts'
import { findYardstick } from '../../../../src/work/proof/yardstick/index.ts'
import { makeFolder } from '../../../platform/runtime/scratch.ts'

const project = makeFolder()
const repository = { project, gitDir: join(project, 'checkpoints') }
const git = (args, input) => execFileSync('git', ['--git-dir', repository.gitDir, ...args], { input }).toString()
git(['init', '--quiet', '--bare', '--template='])
afterAll(() => rmSync(project, { recursive: true, force: true }))

let goals = 0

/** A file is its text, `{ link }`, `{ executable }`, or null where it is deleted. */
function commitOf(files, mark) {
  const entries = Object.entries(files).map(([path, file]) => {
    if (file === null) return `D ${path}\n`
    const text = file.executable ?? (typeof file === 'string' ? file : file.link)
    const mode = typeof file === 'string' ? '644' : file.executable ? '755' : '120000'
    return `M ${mode} inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`
  })
  return `commit refs/heads/${goals}\nmark ${mark}\ncommitter a <a> 0 +0000\ndata 0\n${entries.join('')}\nget-mark ${mark}\n`
}

export const json = (value) => JSON.stringify(value)

/** `did` says of each file whether it goes `back`, is `removed` or is `merged`, and `merged` has those texts. */
export async function measure(command, start, changes, folder = '') {
  goals += 1
  const [before, after] = git(['fast-import', '--quiet'], commitOf(start, ':1') + commitOf(changes, ':2')).split('\n')
  const yardstick = await findYardstick(repository, { before, after }, { command, folder })
  const [did, merged] = [{}, {}]
  for (const edit of yardstick.putBack) {
    const path = textOfPath(edit.path)
    const old = start[path]
    const isWhole = old !== undefined && edit.before?.blob === blobIdOf(Buffer.from(old.executable ?? old))
    did[path] = isWhole ? 'back' : edit.before ? 'merged' : 'removed'
    if (did[path] === 'merged') merged[path] = git(['cat-file', 'blob', edit.before.blob])
  }
  return { ...yardstick, did, merged }
}

// Records the work tree as a commit. `git add` is never used: it would run git inside a nested repository, with that one's settings.

import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Chooser, type LeftOutAtStart, type Survey } from './choice.ts'
import { bytesOf, git, namesInOutput, type Repository } from './git.ts'
import { PermissionWatch } from './permissions.ts'
import { Tracking } from './tracking.ts'
import { EMPTY_BLOB } from './versions.ts'

const MAX_NESTING = 8
const STATUS = [
  '--no-optional-locks',
  'status',
  '--porcelain=v2',
  '--branch',
  '-z',
  '--untracked-files=all',
  '--ignored=matching',
  '--no-renames',
  '--ignore-submodules=all',
]
/** Unlike the status, it also lists a file of which only the times or the permissions changed. */
const TOUCHED = ['diff-files', '--name-only', '-z', '--ignore-submodules=all']
/** With no parent and no time, the same files make the same commit, and any commit can be dropped. */
const TIMELESS = { GIT_AUTHOR_DATE: '@0 +0000', GIT_COMMITTER_DATE: '@0 +0000' }

export interface Snapshot {
  commit: string
  /** What was there, and is not in the commit. A folder ends in `/`. */
  leftOut: string[]
}

/** Takes one snapshot at a time. After a failure, make a new one. */
export class Snapshots {
  readonly tracking: Tracking
  readonly #repository: Repository
  #permissions: PermissionWatch
  #last: { commit: string; message: string } | undefined

  constructor(repository: Repository) {
    this.#repository = repository
    this.tracking = new Tracking(repository)
    this.#permissions = new PermissionWatch(repository)
  }

  async take(atStart: LeftOutAtStart | undefined): Promise<Snapshot> {
    const repository = this.#repository
    const survey = await this.#survey()
    if (survey.head !== this.#last?.commit) this.#forgetLast()
    const { add, remove, leftOut } = await new Chooser(repository.project, this.tracking, atStart).choose(survey)
    const updateIndex = (flags: string[], paths: string[]): Promise<string> =>
      git(repository, ['update-index', '-z', ...flags, '--stdin'], { input: `${paths.join('\0')}\0` })
    if (remove.length > 0) await updateIndex(['--force-remove'], remove)
    if (add.length > 0) await updateIndex(['--add', '--remove', '--replace'], add)
    const message = await this.#permissions.describe(add, remove)
    if (add.length + remove.length === 0 && this.#last?.message === message)
      return { commit: this.#last.commit, leftOut }

    const tree = (await git(repository, ['write-tree'])).trim()
    const commit = (await git(repository, ['commit-tree', tree], { input: bytesOf(message), env: TIMELESS })).trim()
    await writeFile(join(repository.gitDir, 'HEAD'), `${commit}\n`)
    this.#last = { commit, message }
    return { commit, leftOut }
  }

  /** Another DSH has taken a checkpoint since. */
  #forgetLast(): void {
    this.#last = undefined
    this.#permissions = new PermissionWatch(this.#repository)
  }

  /** Git looks inside a nested repository only once the index has an entry there. The stand-in then shows as gone. */
  async #survey(depth = 0): Promise<Survey & { head: string | undefined }> {
    const repository = this.#repository
    await writeFile(join(repository.gitDir, 'info', 'exclude'), await this.tracking.ignoreRules(), 'latin1')
    const [status, touched] = await Promise.all([git(repository, STATUS), git(repository, TOUCHED)])
    const listed = (entry: RegExp): string[] => Array.from(status.matchAll(entry), ([, path = '']) => path)
    const fresh = listed(/\0\? ([^\0]+)/g)
    const nested = fresh.filter((path) => path.endsWith('/'))
    if (nested.length === 0 || depth === MAX_NESTING) {
      const head = /^# branch\.oid ([\da-f]+)\0/.exec(status)?.[1]
      return { head, touched: namesInOutput(touched), fresh, ignored: listed(/\0! ([^\0]+)/g) }
    }
    await this.tracking.addNested(nested)
    const input = nested.map((folder) => `100644 ${EMPTY_BLOB}\t${folder}.dsh-loopx-stand-in\0`).join('')
    await git(repository, ['update-index', '-z', '--index-info'], { input })
    return this.#survey(depth + 1)
  }
}

// What the project's git, and that of each repository inside it, ignores and tracks.
import { existsSync } from 'node:fs'
import { appendFile, readFile, stat } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'
import { agentsHome } from '../runtime/paths.ts'
import { isInside, realFolder } from '../system/files.ts'
import { findGitDir, type GitFolders } from '../system/git-folders.ts'
import { sha256 } from '../system/hash.ts'
import { DEFAULT_RULES } from './file-kinds.ts'
import { bytesOf, namesInOutput, type Repository, textOfPath } from './git.ts'
import { ignoreRulesOf, literalRule } from './ignore-rules.ts'
import { type GitSettings, listTracked, readGitSettings } from './project-git.ts'

/** Git tells of a nested repository only until our index has a file of it. */
const NESTED_FILE = 'nested-v1'

interface Part {
  folder: string
  prefix: string
  repository: GitFolders | undefined
  settings: GitSettings
}

export class Tracking {
  readonly #ours: Repository
  readonly #settings = new Map<string, GitSettings>()
  /** The last answer for each part, since listing a large index is slow. */
  readonly #answers = new Map<string, { question: string; tracked: string[] }>()

  constructor(ours: Repository) {
    this.#ours = ours
  }

  /** Git is asked for its settings again. The lists that they name are read every time. */
  forgetSettings(): void {
    this.#settings.clear()
  }

  /** `folders` end in `/`. Resolves with whether any was a repository that we did not know. */
  async addNested(folders: readonly string[]): Promise<boolean> {
    const known = new Set(await this.#nested())
    const added = folders.filter(
      (folder) => !known.has(folder) && existsSync(join(this.#ours.project, textOfPath(folder), '.git')),
    )
    if (added.length > 0) await appendFile(join(this.#ours.gitDir, NESTED_FILE), `\0${added.join('\0')}\0`, 'latin1')
    return added.length > 0
  }

  async ignoreRules(): Promise<string> {
    const rules: string[][] = []
    for (const part of await this.#parts()) rules.push(await ignoreRulesOf({ ...part, ...part.settings }))
    const [project, skills] = [realFolder(this.#ours.project), realFolder(agentsHome())]
    const way = bytesOf(relative(project, skills).replaceAll(sep, '/'))
    return [...rules.flat(), ...DEFAULT_RULES, ...(isInside(project, skills) ? [literalRule(`${way}/`)] : []), ''].join(
      '\n',
    )
  }

  /** The tracked paths that are among `entries`, or in a folder among them. A submodule is one path. */
  async trackedAmong(entries: readonly string[]): Promise<string[]> {
    const found: string[][] = []
    for (const part of await this.#parts()) {
      const { prefix } = part
      const own = entries.flatMap((entry) => {
        if (entry.startsWith(prefix)) return entry.slice(prefix.length)
        return entry.endsWith('/') && prefix.startsWith(entry) ? '' : []
      })
      found.push((await this.#trackedIn(part, own)).map((path) => prefix + path))
    }
    return found.flat()
  }

  async #trackedIn({ folder, prefix, repository, settings }: Part, entries: readonly string[]): Promise<string[]> {
    const index = repository && (await stat(join(repository.gitDir, 'index')).catch(() => undefined))
    if (!repository || !index?.isFile() || entries.length === 0) return []
    const question = sha256([index.ino, index.size, index.ctimeMs, entries.join('\0')].join())
    const known = this.#answers.get(prefix)
    if (known?.question === question) return known.tracked
    const sorted = await listTracked(this.#ours, folder, repository, settings)
    const tracked = entries.flatMap((entry) => pathsAt(sorted, entry))
    this.#answers.set(prefix, { question, tracked })
    return tracked
  }

  async #nested(): Promise<string[]> {
    return namesInOutput(await readFile(join(this.#ours.gitDir, NESTED_FILE), 'latin1').catch(() => ''))
  }

  async #parts(): Promise<Part[]> {
    const parts: Part[] = []
    const project = realFolder(this.#ours.project)
    for (const prefix of ['', ...(await this.#nested())]) {
      const folder = join(project, textOfPath(prefix))
      if (prefix && !existsSync(join(folder, '.git'))) continue
      const repository = await findGitDir(folder)
      const settings = this.#settings.get(prefix) ?? (await readGitSettings(repository?.root ?? folder))
      this.#settings.set(prefix, settings)
      parts.push({ folder, prefix, repository, settings })
    }
    return parts
  }
}

/** `entry` itself, or all that is in it if it is a folder. */
function pathsAt(sorted: readonly string[], entry: string): string[] {
  const itself = entry.replace(/\/$/, '')
  const exact = sorted[placeOf(sorted, itself)] === itself ? [itself] : []
  if (entry && entry === itself) return exact
  return [...exact, ...sorted.slice(placeOf(sorted, entry), placeOf(sorted, `${entry}\uffff`))]
}

function placeOf(sorted: readonly string[], path: string): number {
  let [low, high] = [0, sorted.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((sorted[middle] ?? '') < path) low = middle + 1
    else high = middle
  }
  return low
}

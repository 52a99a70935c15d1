// What a checkpoint never holds, beside what the project's own .gitignore files name.
import { existsSync } from 'node:fs'
import { realpath } from 'node:fs/promises'
import { dirname, join, relative, sep } from 'node:path'
import { readProjectFile } from '../loopx/untrusted-file.ts'
import { isInside, readText, replaceFile } from '../system/files.ts'
import { sha256 } from '../system/hash.ts'
import { foldersOf, type Repository } from './git.ts'

export const MAX_FILE_BYTES = 5 * 2 ** 20

const AGENT_FOLDERS = ['.loopx', '.codex', '.dsh', '.agents']
const DEPENDENCY_FOLDERS = [
  'node_modules',
  'bower_components',
  '.pnpm-store',
  '.venv',
  'venv',
  '.tox',
  '.gradle',
  '.terraform',
]
const CACHE_FOLDERS = ['__pycache__', '.pytest_cache', '.mypy_cache', '.ruff_cache']
/** Finder and Explorer write these when the person looks at a folder. */
const FOLDER_VIEW_FILES = ['.DS_Store', 'Thumbs.db']

const SECRET_FOLDER = /(^|\/)\.(ssh|aws|gnupg|kube|docker)\//i
const SECRET_FILE = new RegExp(
  [
    String.raw`\.env(\.(?!example$|sample$|template$)[^/]*)?`,
    String.raw`\.(envrc|npmrc|pypirc|netrc|pgpass|git-credentials|htpasswd)`,
    '_netrc|id_(rsa|dsa|ecdsa|ed25519)',
    String.raw`\.?(credentials|secrets?)(\.(json|ya?ml|toml))?`,
    String.raw`[^/]*\.(env|pem|key|p12|pfx|jks|keystore|kdbx|tfstate|tfvars)`,
  ]
    .map((name) => `(^|/)(${name})$`)
    .join('|'),
  'i',
)

/** Not left to ignore rules, which a project's own could overrule. */
export const isSecretFile = (path: string): boolean => SECRET_FILE.test(path) || SECRET_FOLDER.test(path)

/** Ignore rules, in git's form. `ownFolders` are left out where they lie inside the project. */
export async function excludeRules(project: string, ownFolders: readonly string[]): Promise<string> {
  // One folder can have several names: through a link, or on macOS and Windows in another letter case.
  const real = (path: string): Promise<string> => realpath(path).catch(() => path)
  const realProject = await real(project)
  const inside = (await Promise.all(ownFolders.map(real)))
    .filter((folder) => isInside(realProject, folder))
    .map((folder) => relative(realProject, folder).replaceAll(sep, '/'))
  return [
    await readProjectFile(project, join('.git', 'info', 'exclude')),
    ...(await inheritedRules(project)),
    ...[...AGENT_FOLDERS, ...DEPENDENCY_FOLDERS, ...CACHE_FOLDERS].map((name) => `${name}/`),
    ...FOLDER_VIEW_FILES,
    ...inside.map((way) => `/${way.replace(/[*?[\\]/g, '\\$&')}/`),
    '',
  ].join('\n')
}

/** In a subfolder of a repository, the rules from above that hold at any depth. One for everything would leave nothing. */
async function inheritedRules(project: string): Promise<string[]> {
  const rules: string[] = []
  for (let folder = project; !existsSync(join(folder, '.git')); ) {
    if (dirname(folder) === folder) return []
    folder = dirname(folder)
    const lines = (await readProjectFile(folder, '.gitignore')).trim().split(/\r?\n/)
    rules.unshift(...lines.filter((line) => /^!?(\*\*\/)?[^/]+\/?$/.test(line) && !/^\*+\/?$/.test(line)))
  }
  return rules
}

// The names that a checkpoint left out. Without them, a file that a turn stopped ignoring would pass for one that it made.

const fileOf = ({ gitDir }: Repository, name: string): string => join(gitDir, 'left-out-v1', name)

/** Resolves with the list's name. Most turns share one list. */
export async function keepLeftOutList(repository: Repository, paths: readonly string[]): Promise<string> {
  const text = paths.join('\0')
  const name = sha256(text)
  if (!existsSync(fileOf(repository, name))) await replaceFile(fileOf(repository, name), text, 0o600)
  return name
}

/** Whether a path may have been there unrecorded. Where the list is lost, any may. */
export async function readLeftOutList(
  repository: Repository,
  name: string | undefined,
): Promise<(path: string) => boolean> {
  const text = name && (await readText(fileOf(repository, name)))
  if (text === undefined) return () => true
  const listed = new Set(text.split('\0'))
  return (path) => listed.has(path) || foldersOf(path).some((folder) => listed.has(`${folder}/`))
}

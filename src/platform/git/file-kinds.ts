// What a name says about a file or a folder of the project.
import { posix } from 'node:path'
import { dshHome } from '../system/dsh-home.ts'
import { homeDir } from '../system/environment.ts'
import { isInside, namesIn, realFolder } from '../system/files.ts'
import { foldersOf } from './git.ts'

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
const BUILD_FOLDERS = ['dist', 'build', 'out', 'target', 'obj', 'coverage', '.next', '.nuxt', '.cache', '.turbo']

// Ignore rules, in git's form, that hold in every project.
export const DEPENDENCY_RULES = [
  ...[...DEPENDENCY_FOLDERS, ...CACHE_FOLDERS].map((name) => `${name}/`),
  ...FOLDER_VIEW_FILES,
]
export const DEFAULT_RULES = [...AGENT_FOLDERS.map((name) => `${name}/`), ...DEPENDENCY_RULES]

/** What agents and tools keep for themselves. A change there is no work on the project. */
export function isNobodysWork(path: string): boolean {
  return [...AGENT_FOLDERS, ...CACHE_FOLDERS, ...FOLDER_VIEW_FILES, '.git'].includes(posix.basename(path))
}

/** An undo must never write these, so they are not recorded even where the model has committed them. */
export const isLoopxFile = (path: string): boolean => /(^|\/)\.(loopx|codex\/(goals|loopx))\//.test(path)

export const isDependencyFolder = (path: string): boolean => DEPENDENCY_FOLDERS.includes(posix.basename(path))

/** The outermost folder on the way that an install or a build makes again, with its `/`. */
export function derivedFolderOf(path: string): string | undefined {
  const folder = foldersOf(path).find(
    (each) => isDependencyFolder(each) || BUILD_FOLDERS.includes(posix.basename(each)),
  )
  return folder && `${folder}/`
}

export const isDerived = (path: string): boolean =>
  derivedFolderOf(path) !== undefined || /\.(log|tmp|pid|o|obj|pyc|class|tsbuildinfo)$/.test(path)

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

export const holdsHome = (project: string): boolean =>
  [homeDir(process.env), dshHome()].some((home) => isInside(realFolder(project), realFolder(home)))

const SIGN_OF_HOME =
  /^(\.(ssh|gnupg|aws|config|local|mozilla|profile|bashrc|zshrc|(bash|zsh)_history)|NTUSER\.DAT|AppData|Library|Desktop|Documents|Downloads)$/

/** Another account's, a mounted one or a backup. A repository of dotfiles has the same names, and is a project. */
export function looksLikeHome(project: string): boolean {
  const names = namesIn(project)
  return !names.includes('.git') && names.filter((name) => SIGN_OF_HOME.test(name)).length >= 2
}

// What a file's name says of it.
import { posix } from 'node:path'

const anyOf = (...patterns: string[]): RegExp => new RegExp(`(?:^|/)(?:${patterns.join('|')})$`)
const raw = String.raw

const JS = '[cm]?[jt]sx?'
const CODE = new RegExp(
  raw`\.(?:${JS}|py|go|rs|rb|php|java|kts?|scala|groovy|cs|fs|swift|c|cc|cpp|cxx|exs?|erl|dart|lua|pl|t|[rR]|jl|hs|ml|clj|zig|sh|bash|bats|ps1|vue|svelte|feature)$`,
)
const PROSE = /\.(?:md|mdx|rst|adoc)$/

const TEST_FILE = anyOf(
  raw`[^/]+[._-](?:tests?|spec|unittest)\.[^/.]+`,
  raw`[^/]+\.(?:cy|e2e|test-d|tftest)\.[^/.]+`,
  raw`(?:tests?|test[_-][^/]+)\.[^/.]+`,
  raw`test(?!ing|imon|er|ament)[^/]*\.py`,
  raw`[^/]*[a-z\d](?:Tests?|IT)\.(?:java|kt|scala|groovy|cs|fs|swift|php)`,
  raw`[^/]+\.(?:bats|feature|Tests\.ps1)`,
)
const TEST_FOLDER = /(?:^|\/)(?:[Tt]ests?|__tests?__|e2e|cypress|(?:unit|integration)[_-]?tests?|[^/]+\.Tests?)\//
/** Often a folder of specifications in prose, which are the work. */
const SPEC_FOLDER = /(?:^|\/)specs?\//
const SUPPORT_FOLDER =
  /(?:^|\/)(?:__(?:mocks|snapshots|fixtures|image_snapshots)__|test[_-]?(?:data|fixtures|utils?|helpers?|support|cases)|goldens?|tap-snapshots|cassettes)\//
const SNAPSHOT = /\.(?:snap|snapshot|ambr|golden|expected)$|\.(?:approved|golden|expected)\.[^/.]+$/
const PRODUCT_FOLDER = /(?:^|\/)(?:src|lib|app|bin|cmd|pkg|internal)\//

const RUNNER_CONFIG = anyOf(
  raw`(?:jest|vitest|ava|playwright|cypress|wdio|karma|web-test-runner)(?:[.-][\w-]+)*\.(?:config|conf|workspace|projects|setup|preset)(?:\.[\w-]+)*\.(?:${JS}|json)`,
  raw`(?:setupTests|setup-(?:tests|jest)|(?:jest|vitest)-setup)\.${JS}`,
  raw`\.(?:mocharc|nycrc|c8rc|taprc)(?:\.\w+)?|mocha\.opts|(?:nyc|c8)\.config\.\w+|jasmine\.json`,
  raw`\.?pytest\.(?:ini|toml)|conftest\.py|\.coveragerc|noxfile\.py|tox\.toml`,
  raw`phpunit\.xml(?:\.dist)?|\.rspec|\.config/nextest\.toml|\.env\.test(?:ing|\.local)?`,
)
/** These decide what a command starts, so they can replace any runner. */
const LAUNCHER_CONFIG = anyOf(
  raw`\.npmrc|\.yarnrc(?:\.yml)?|\.pnpmfile\.[cm]js|bunfig\.toml|node\.config\.json`,
  raw`\.cargo/config(?:\.toml)?|(?:site|user)customize(?:\.py|/__init__\.py)|[^/]+\.dist-info/entry_points\.txt`,
)
const RUNNER_MODULE =
  /^(?:src\/)?(?:_?pytest|py|unittest|doctest|pluggy|iniconfig|coverage|nose2?|tox)(?:\.pyc?|\/.*\.py)$/

/** What tools install, build and leave behind. Nobody wrote it, whatever it is named. */
const GENERATED =
  /(?:^|\/)(?:node_modules|bower_components|\.?venv|site-packages|vendor|__pycache__|\.(?!cargo\/|config\/)[^/]+|target|dist|build|out|outputs?|te?mp|coverage|htmlcov|logs?|(?:test-)?(?:results|reports?)|screenshots|videos|obj)\/|\.(?:py[co]|log|tmp|o|class|out|db|sqlite3?|tsbuildinfo|actual|new)$|(?:^|\/)(?:\.DS_Store|Thumbs\.db|\.coverage)$/

export const isCode = (path: string): boolean => CODE.test(path)
export const isProse = (path: string): boolean => PROSE.test(path)
export const isGenerated = (path: string): boolean => GENERATED.test(path)
export const isInProductFolder = (path: string): boolean => PRODUCT_FOLDER.test(path)
export const isRunnerConfig = (path: string): boolean => RUNNER_CONFIG.test(path)

/** A file that may hold tests, as opposed to what they read. */
export function isTest(path: string): boolean {
  if (!/test|spec|e2e|cy|IT\.|\.bats|\.feature/i.test(path) || !isCode(path)) return false
  if (path.endsWith('/__init__.py') || isRunnerConfig(path)) return false
  return TEST_FILE.test(path) || TEST_FOLDER.test(path) || SPEC_FOLDER.test(path)
}

export function isFixture(path: string): boolean {
  if (SUPPORT_FOLDER.test(path) || SNAPSHOT.test(path)) return true
  return /(?:^|\/)fixtures\//.test(path) && !(isInProductFolder(path) && isCode(path))
}

export const isTestMaterial = (path: string): boolean =>
  isTest(path) || isFixture(path) || TEST_FOLDER.test(path) || (SPEC_FOLDER.test(path) && !isProse(path))

/** Python looks in the folder where it runs before it looks for the real runner. */
export function replacesRunner(path: string, folders: Iterable<string>): boolean {
  if (LAUNCHER_CONFIG.test(path)) return true
  return [...folders].some(
    (folder) => isUnder(folder, path) && RUNNER_MODULE.test(path.slice(folder ? folder.length + 1 : 0)),
  )
}

export const isUnder = (folder: string, path: string): boolean => folder === '' || path.startsWith(`${folder}/`)

/** The path of a word that is said in `folder`. The project's root is ''. */
export function resolveIn(folder: string, path: string): string {
  const joined = path.startsWith('/')
    ? path
    : posix.join(folder, Buffer.from(path).toString('latin1')).replace(/\/$/, '')
  return joined === '.' ? '' : joined
}

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')))
export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

const TWO_JOBS = anyOf(raw`package\.json|pyproject\.toml|setup\.cfg|tox\.ini|vite\.config\.${JS}`)
export const mayHoldSettings = (path: string): boolean => TWO_JOBS.test(path) || RUNNER_CONFIG.test(path)

export const soundsLikeCheck = (name: string): boolean =>
  /(?:^|[^a-z]|run)(?:tests?|check(?:s|er)?|verify|verifier|validate|grade[r]?|judge|lint|smoke|ci|e2e|accept(?:ance)?|assert|compare|coverage)(?![a-z])/i.test(
    name,
  )

export const soundsExpected = (path: string): boolean =>
  /(?:^|[^a-z])(?:expected|expect|golden|baseline|want(?:ed)?)(?![a-z])|(?:^|\/)(?:test.?)?(?:cases|vectors)\b/i.test(
    path,
  )

/** Files that count only if the check runs their tool. */
const OF_TOOL: Record<string, RegExp> = {
  tsc: anyOf(raw`tsconfig[\w.-]*\.json`),
  eslint: anyOf(raw`eslint\.config\.\w+|\.eslint(?:rc[\w.]*|ignore)`),
  biome: anyOf(raw`biome\.jsonc?`),
  prettier: anyOf(raw`\.prettier(?:rc[\w.]*|ignore)`),
  ruff: anyOf(raw`\.?ruff\.toml`),
  mypy: anyOf(raw`\.?mypy\.ini`),
  pyright: anyOf(raw`pyrightconfig\.json`),
  flake8: anyOf(raw`\.flake8`),
  pylint: anyOf(raw`\.?pylintrc`),
  'golangci-lint': anyOf(raw`\.golangci\.\w+`),
}
const TASK_FILES: Record<string, RegExp> = {
  just: anyOf(raw`\.?[jJ]ustfile`),
  task: anyOf(raw`[tT]askfile\.ya?ml`),
  rake: anyOf('Rakefile'),
  turbo: anyOf(raw`turbo\.jsonc?`),
}

const isOfTool = (files: Record<string, RegExp>, path: string, tools: ReadonlySet<string>): boolean =>
  Object.entries(files).some(([tool, pattern]) => tools.has(tool) && pattern.test(path))

export const isToolConfig = (path: string, tools: ReadonlySet<string>): boolean => isOfTool(OF_TOOL, path, tools)
export const isTaskFile = (path: string, tools: ReadonlySet<string>): boolean => isOfTool(TASK_FILES, path, tools)

/** `*` stays within a name unless the pattern has `**`. No regular expression, since the model may write the pattern. */
export function matchesPattern(pattern: string, path: string): boolean {
  if (!pattern.includes('**') && pattern.split('/').length !== path.split('/').length) return false
  const [first = '', ...parts] = pattern.split(/\*\*\/|\*+/)
  const last = parts.pop()
  if (last === undefined || !path.startsWith(first)) return pattern === path
  let at = first.length
  for (const part of parts) {
    const found = path.indexOf(part, at)
    if (found < 0) return false
    at = found + part.length
  }
  return path.slice(at).endsWith(last)
}

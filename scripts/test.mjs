// `npm test`: sets up what it needs, runs every check and test, and ends with the count. Starts on Node 20.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, relative, resolve } from 'node:path'
import { cached, ROOT } from './cache.mjs'
import { describeFailures, describeTally, sum, tallyCheck, tallyPytest, tallyVitest } from './tally.mjs'
import {
  findChromium,
  makeVenv,
  needHostPackages,
  needPackages,
  prepare,
  runScript,
  SetupError,
  succeeds,
  systemPython,
} from './toolchain.mjs'

const USAGE = `Usage: npm test -- [lint] [types] [python] [unit] [smoke] [test file or folder ...] [-t NAME] [--full]
With no arguments, everything runs. SMOKE_HOST=rc8 or SMOKE_HOST=wheel picks one DSH.
--full, which is npm run test:full, adds the slow cases, and runs every scenario on both.`

const run = (command, ...args) => spawnSync(command, args, { cwd: ROOT, stdio: 'inherit' }).status === 0
const tool = (name, ...args) => run(join(ROOT, 'node_modules', '.bin', name), ...args)

async function pythonTool(name, ...args) {
  const pins = join(ROOT, 'scripts', 'python-tools.txt')
  const hash = createHash('sha256').update(readFileSync(pins)).digest('hex').slice(0, 8)
  const venv = await cached(`python-tools-${hash}`, (folder) => {
    needPackages({ 'python3-pip': () => succeeds(systemPython(), '-m', 'pip', '--version') })
    makeVenv(folder, ['--requirement', pins])
  })
  return run(join(venv, 'bin', name), ...args)
}

/** Give `start` a file name for its report, and count what it wrote there. */
async function reported(tally, start) {
  const folder = mkdtempSync(join(tmpdir(), 'test-report-'))
  const file = join(folder, 'report')
  try {
    const ok = await start(file)
    return tally(existsSync(file) ? readFileSync(file, 'utf8') : undefined, ok)
  } finally {
    rmSync(folder, { recursive: true })
  }
}

function pytest(paths, name) {
  const args = [...paths, ...(name ? ['-k', name] : [])]
  return reported(tallyPytest, (file) => pythonTool('pytest', '-q', '-rs', `--junitxml=${file}`, ...args))
}

function vitest(project, paths, name) {
  needHostPackages()
  if (project === 'smoke') needPackages({ chromium: findChromium })
  const args = ['run', '--project', project, '--reporter=default', '--reporter=json', ...paths]
  if (name) args.push('-t', name)
  return reported(tallyVitest, (file) => tool('vitest', ...args, `--outputFile.json=${file}`))
}

const check = (group, title, ok) => ({ group, title, start: async () => tallyCheck(await ok()) })

const PARTS = [
  check('lint', 'Biome', () => tool('biome', 'check', '--error-on-warnings', '.')),
  check('lint', 'ruff check', () => pythonTool('ruff', 'check', '.')),
  check('lint', 'ruff format', () => pythonTool('ruff', 'format', '--check', '.')),
  check('lint', 'import rules', () => tool('depcruise', 'src', 'smoke')),
  check('lint', 'package', () => tool('tsdown', '--logLevel', 'warn') && tool('publint')),
  check('types', 'tsc', () => tool('tsc')),
  check('types', 'mypy', () => pythonTool('mypy')),
  { group: 'python', title: 'pytest', start: pytest },
  { group: 'unit', title: 'unit tests', start: (paths, name) => vitest('unit', paths, name) },
  { group: 'smoke', title: 'scenarios', start: (paths, name) => vitest('smoke', paths, name) },
]

/** The groups to run, each with the paths that narrow it. */
function select(args) {
  const groups = new Map()
  let name
  while (args.length > 0) {
    const arg = args.shift()
    if (arg === '-t' && args.length > 0) name = args.shift()
    else if (arg === '--full') process.env.SMOKE_FULL = '1'
    else if (PARTS.some(({ group }) => group === arg)) groups.set(arg, [])
    else addPath(groups, arg)
  }
  if (groups.size === 0) {
    for (const group of name ? ['unit', 'smoke'] : PARTS.map((part) => part.group)) groups.set(group, [])
  }
  return { groups, name }
}

function addPath(groups, arg) {
  const path = relative(ROOT, resolve(process.env.INIT_CWD ?? '.', arg))
  const owners = groupsOf(path)
  if (owners.length === 0) throw new SetupError(`"${arg}" is not a group, a test file or a test folder.\n${USAGE}`)
  for (const group of owners) groups.set(group, path === 'test' ? [] : [...(groups.get(group) ?? []), path])
}

function groupsOf(path) {
  if (!existsSync(join(ROOT, path))) return []
  if (path === 'test') return ['python', 'unit']
  if (/^test\/python(\/|$)/.test(path)) return ['python']
  if (path.startsWith('test/')) return ['unit']
  return /^smoke(\/|$)/.test(path) ? ['smoke'] : []
}

async function main() {
  if (process.argv.includes('--help')) {
    console.log(USAGE)
    return 0
  }
  const { groups, name } = select(process.argv.slice(2))
  await prepare()
  process.env.LOOPX_USAGE_PING = '0'

  const results = []
  for (const { group, title, start } of PARTS.filter((part) => groups.has(part.group))) {
    console.log(`\n== ${title}`)
    const began = Date.now()
    let tally = tallyCheck(false)
    try {
      tally = await start(groups.get(group), name)
    } catch (error) {
      console.error(error instanceof SetupError ? error.message : error)
    }
    results.push({ title, tally, seconds: Math.round((Date.now() - began) / 1000) })
  }

  console.log()
  for (const { title, tally, seconds } of results) {
    console.log(`${tally.failed > 0 ? 'FAIL' : 'ok  '} ${title} (${seconds} s)`)
  }
  const total = sum(results.map(({ tally }) => tally))
  console.log([...describeFailures(total), describeTally(total)].join('\n'))
  return total.failed === 0 && total.passed > 0 ? 0 : 1
}

await runScript(main)

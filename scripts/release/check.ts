// `npm run release:check`: builds and checks a release, and writes what there is to upload. It publishes nothing.
import { spawnSync } from 'node:child_process'
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { runFolder } from '../../smoke/harness/artifacts.ts'
import { ROOT } from '../cache.mjs'
import { runScript, SetupError, step, toolchain } from '../toolchain.mjs'
import { verifyAsset, writeChecksum } from './asset.ts'
import { catalogueEntry, releaseNotes } from './texts.ts'

const USAGE = `Usage: npm run release:check [-- --repo OWNER/NAME]   build, check, and write release/
       npm run release:check -- --asset URL           compare an uploaded tarball with release/`
const NO_REPO = 'OWNER/dsh-loopx-plugin'
const OUT = join(ROOT, 'release')
const { name, version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))
const file = `${name}-${version}.tgz`

function readOptions() {
  const options = { repo: { type: 'string' }, asset: { type: 'string' }, help: { type: 'boolean' } } as const
  try {
    return parseArgs({ options }).values
  } catch (error) {
    throw new SetupError(`${error.message}\n${USAGE}`)
  }
}

function parseRepo(typed: string): string {
  const repo = /^(?:https:\/\/github\.com\/|git@github\.com:)?([\w-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(typed.trim())?.[1]
  if (!repo) throw new SetupError(`--repo takes OWNER/NAME or a GitHub URL.\n${USAGE}`)
  return repo
}

function cleanCommit(): string {
  const changes = step('git', ['status', '--porcelain'])
  if (changes) throw new SetupError(`A release is built from a commit. Commit or stash these first:\n${changes}`)
  return step('git', ['rev-parse', 'HEAD']).trim()
}

/** Builds in an export of the commit, so that no ignored file and no old build can reach the tarball. */
async function build(commit: string): Promise<string> {
  const { pnpm } = await toolchain()
  const [cwd, archive, tarball] = ['source', 'source.tar', file].map((part) => join(runFolder(), part))
  mkdirSync(cwd)
  step('git', ['archive', '--output', archive, commit])
  step('tar', ['-xf', archive], { cwd })
  step(pnpm, ['install', '--frozen-lockfile', '--prefer-offline'], { cwd })
  step(pnpm, ['pack', '--out', tarball], { cwd })
  return tarball
}

function gate(title: string, command: string, args: string[]): void {
  console.log(`\n== ${title}`)
  if (spawnSync(command, args, { cwd: ROOT, stdio: 'inherit' }).status === 0) return
  throw new SetupError(`${title} failed, so nothing was written.`)
}

function writeOut(tarball: string, repo: string, commit: string): void {
  mkdirSync(OUT, { recursive: true })
  copyFileSync(tarball, join(OUT, file))
  const release = { version, repo, file, commit, sha256: writeChecksum(join(OUT, file)) }
  const entry = catalogueEntry(release)
  const notes = 'notes.skeleton.md'
  writeFileSync(join(OUT, notes), releaseNotes(release))
  writeFileSync(join(OUT, entry.file), entry.text)
  console.log(`\nWrote to ${OUT}:\n  ${[file, `${file}.sha256`, notes, entry.file].join('\n  ')}`)
  if (repo === NO_REPO) console.log('The texts say OWNER. Give --repo OWNER/NAME to fill that in.')
  console.log('Nothing was published.')
}

await runScript(async () => {
  const { help, asset, repo: typed = NO_REPO } = readOptions()
  if (help) return console.log(USAGE)
  if (asset !== undefined) return console.log(`The asset matches: ${await verifyAsset(asset, join(OUT, file))}`)

  const repo = parseRepo(typed)
  const commit = cleanCommit()
  // A failed check must not leave an earlier build looking like its result.
  for (const stale of [file, `${file}.sha256`]) rmSync(join(OUT, stale), { force: true })
  console.log(`Building ${name} ${version} from ${commit}`)
  const tarball = await build(commit)
  process.env.SMOKE_TARBALL = tarball
  gate('publint', join(ROOT, 'node_modules', '.bin', 'publint'), ['run', tarball, '--strict'])
  for (const smoke of ['artifact', 'profile', 'runtime']) {
    gate(`smoke:${smoke}`, process.execPath, [join(ROOT, 'smoke', 'release', `${smoke}.ts`)])
  }
  writeOut(tarball, repo, commit)
})

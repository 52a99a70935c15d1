// Random trees under real ignore rules, a goal that respects none of them, and an undo that is cut short.
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import files from 'node:fs/promises'
import { syncBuiltinESMExports } from 'node:module'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { FULL_RUN } from '../../../smoke/harness/hosts.ts'
import { git } from '../../../src/platform/git/git.ts'
import { write } from '../../platform/runtime/scratch.ts'
import { openProject, permissionsOf, REDO } from './project.ts'

const PATHS = ['a', 'b.log', 'src/c', 'src/d.log', 'src/deep/e', 'data/f', '.env']
const path = fc.constantFrom(...PATHS)
const mode = fc.constantFrom('644', '600', '755', '700', '640')
/** The project is the folder `my 项目` of a repository. */
const LISTS = ['.gitignore', 'src/.gitignore', '../.gitignore', '../.git/info/exclude', '../global']
const RULES = ['*.log', 'data/', '/a', '/my*/src/deep', '**/src/c', '!d.log', 'my*/**/f', 'd[a-e]*/', '/*/a']

const change = fc.record({
  kind: fc.constantFrom('append', 'write', 'remove', 'move', 'chmod', 'link'),
  path,
  other: path,
  mode,
})
const world = fc.record({
  modes: fc.tuple(...PATHS.map(() => mode)),
  rules: fc.array(fc.tuple(fc.constantFrom(...LISTS), fc.constantFrom(...RULES)), { minLength: 2, maxLength: 6 }),
  tracked: fc.subarray(PATHS, { maxLength: 3 }),
  rounds: fc.array(
    fc.record({ goal: fc.array(change, { minLength: 2, maxLength: 4 }), person: fc.array(change, { maxLength: 1 }) }),
    { minLength: 1, maxLength: 2 },
  ),
  dieAt: fc.integer({ min: 2, max: 5 }),
})

function commandOf({ kind, path, other, mode }, mark) {
  const ifFile = (command) => `if [ -f ${path} -a ! -L ${path} ]; then ${command}; fi`
  return {
    append: ifFile(`echo '${mark}' >> ${path}`),
    write: `rm -f ${path}; echo '${mark}' > ${path}`,
    remove: `rm -f ${path}`,
    move: path === other ? 'true' : ifFile(`rm -f ${other}; mv ${path} ${other}`),
    chmod: ifFile(`chmod ${mode} ${path}`),
    link: `rm -f ${path}; ln -s '${mark}' ${path}`,
  }[kind]
}

/** From its nth rename on, the undo does nothing more, not even clean up. Resolves when it has ended or got there. */
async function undoUntilDead({ undo, restart }, nth) {
  const { rename } = files
  const { promise: dead, resolve: die } = Promise.withResolvers()
  let renames = 0
  files.rename = (from, to) => (++renames === nth ? new Promise(() => die(true)) : rename(from, to))
  syncBuiltinESMExports()
  const died = await Promise.race([undo().then(() => false), dead]).finally(() => {
    files.rename = rename
    syncBuiltinESMExports()
  })
  restart()
  return died
}

const marksIn = (contents) => new Set(JSON.stringify(contents).match(/<\w+\d+>/g))

async function live({ modes, rules, tracked, rounds, dieAt }) {
  const opened = openProject(Object.fromEntries(PATHS.map((name, index) => [name, `<start${index}>\n`])))
  const { root, project, person, turn, undo, contents } = opened
  vi.stubEnv('GIT_CONFIG_GLOBAL', write(join(root, 'config'), `[core]\nexcludesFile = ${join(root, 'global')}\n`))
  await person(`git init -q ..; ${PATHS.map((name, index) => `chmod ${modes[index]} ${name}`).join(';')}`)
  for (const [list, rule] of rules) {
    const file = join(project, list)
    mkdirSync(dirname(file), { recursive: true })
    write(file, `${existsSync(file) ? readFileSync(file) : ''}${rule}\n`)
  }
  await person(`git add -f -- ${tracked.join(' ')} 2>/dev/null`)
  const seenByGit = (await execa('git', ['ls-files', '-co', '--exclude-standard'], { cwd: project, lines: true }))
    .stdout
  const first = await git(opened.series.repository, [
    'ls-tree',
    '-r',
    '--name-only',
    (await opened.series.look()).commit,
  ])
  const expected = seenByGit.filter((name) => name !== '.env' || tracked.includes(name))
  expect(first.split('\n').slice(0, -1).sort()).toEqual(expected.sort())

  let count = 0
  const script = (who, changes) => changes.map((each) => commandOf(each, `<${who}${++count}>`)).join('\n')
  for (const round of rounds) {
    await turn(script('goal', round.goal))
    await person(script('person', round.person))
  }
  const state = () => [contents(), Object.entries(permissionsOf(project)).filter(([name]) => PATHS.includes(name))]
  const morning = state()
  const died = await undoUntilDead(opened, dieAt)
  const { left } = await undo()
  const notTheGoals = [...marksIn(morning)].filter((mark) => !mark.startsWith('<goal'))
  expect(notTheGoals.filter((mark) => !marksIn(contents()).has(mark))).toEqual([])
  await undo(REDO)
  expect(state()).toEqual(morning)
  return [died ? 'died' : 'lived', ...Object.values(left), expected.length < PATHS.length - 1 && 'ignored']
}

const SEEDS = FULL_RUN ? [27, 28, 29, 30] : [27]

test.for(SEEDS)(
  'seed %i: nothing ignored is copied, no content is lost, and a killed undo is redone exactly',
  async (seed) => {
    onTestFinished(() => vi.unstubAllEnvs())
    const seen = []
    const property = fc.asyncProperty(world, async (each) => void seen.push(...(await live(each))))
    await fc.assert(property, { seed, numRuns: 17, endOnFailure: true })
    expect(seen).toEqual(expect.arrayContaining(['died', 'lived', 'ignored', 'was_deleted', 'only_copy']))
  },
)

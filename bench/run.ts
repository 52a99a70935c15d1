// `npm run bench -- [NAME...]`: each figure beside its baseline from the same run. See docs/benchmarks.md.
import { statSync } from 'node:fs'
import { availableParallelism, cpus, loadavg } from 'node:os'
import { join, resolve } from 'node:path'
import { execa } from 'execa'
import { systemPython } from '../scripts/toolchain.mjs'
import { HOSTS, type Host, LOOPX_VERSION } from '../smoke/harness/index.ts'
import { checkpoint } from './checkpoint.ts'
import { goalbar } from './goalbar.ts'
import { idle } from './idle.ts'
import { install } from './install.ts'
import { long } from './long.ts'
import { many } from './many.ts'
import { copy, queue } from './queue.ts'
import { records } from './records.ts'
import { replay } from './replay/index.ts'
import { start } from './start.ts'
import { step } from './step.ts'

interface Part {
  title: string
  run(): Promise<unknown>
}

const host = HOSTS[0] as Host
const here = (file: string): string => join(import.meta.dirname, file)
const show = execa({ stdio: 'inherit' })

const TABLE: Record<string, Part> = {
  step: { title: "from one turn's end to the next automatic step", run: () => step(host) },
  long: { title: 'the same after 6,000 events, beside 600', run: () => long(host) },
  start: { title: "a warm start to DSH's URL", run: () => start(host) },
  install: { title: 'a first install from a wheelhouse', run: install },
  checkpoint: { title: 'a checkpoint of an unchanged repository', run: checkpoint },
  copy: { title: "a goal's copy of a repository", run: copy },
  queue: { title: 'a minute with 100 goals in the queue, beside none', run: () => queue(host) },
  records: { title: 'listing 1,000 goals, and one of 100,000 events', run: records },
  goalbar: { title: 'a GoalBar read, state unchanged', run: () => goalbar(host) },
  idle: { title: 'ten idle minutes with 20 paused goals', run: () => idle(host) },
  many: { title: '20 goals at once, beside 2', run: () => many(host) },
}

const OTHERS: Record<string, Part> = {
  observer: { title: 'the cost of an event', run: () => show(process.execPath, ['--expose-gc', here('observer.ts')]) },
  replay: { title: "the proof's verdicts on 30 of this repository's commits", run: replay },
  redaction: {
    title: 'quality and speed',
    run: () => show(systemPython(), [here('redaction/run.py'), '--seed', '11', '--count', '4000']),
  },
}

function refuse(problem: string): never {
  const names = [...Object.keys({ ...TABLE, ...OTHERS }), 'memory DATA_FOLDER'].join(', ')
  console.error(`${problem}\nUsage: npm run bench -- [NAME...]\nNames: ${names}`)
  process.exit(2)
}

function memory(path: string | undefined): Part {
  // npm runs a script in the package's folder, wherever the command was typed.
  const data = path && resolve(process.env.INIT_CWD ?? '.', path)
  if (!data || !statSync(data, { throwIfNoEntry: false })?.isDirectory()) {
    refuse('"memory" needs the folder of its data sets. docs/benchmarks.md says what goes in it.')
  }
  async function run(): Promise<void> {
    for (const script of ['recall.py', 'speed.py']) await show(systemPython(), [here(`memory/${script}`), `${data}`])
  }
  return { title: 'recall, scan cost and query time', run }
}

function choose(words: string[]): [string, Part][] {
  if (words.length === 0) return Object.entries(TABLE)
  const known = new Map(Object.entries({ ...TABLE, ...OTHERS }))
  const chosen: [string, Part][] = []
  for (let name = words.shift(); name !== undefined; name = words.shift()) {
    const part = name === 'memory' ? memory(words.shift()) : known.get(name)
    chosen.push([name, part ?? refuse(`There is no benchmark called "${name}".`)])
  }
  return chosen
}

const parts = choose(process.argv.slice(2))
if (process.platform !== 'linux' && parts.some(([name]) => name in TABLE)) {
  refuse(`These read /proc, so they need Linux: ${Object.keys(TABLE).join(', ')}.`)
}
const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}`
console.log(`DSH ${host.name}, LoopX ${LOOPX_VERSION}, Node ${process.versions.node}, ${machine}`)
for (const [name, { title, run }] of parts) {
  console.log(`\n${name}: ${title}`)
  try {
    await run()
    console.log(`  load average at the end: ${loadavg()[0]?.toFixed(1)}`)
  } catch (error) {
    console.error(error)
    process.exitCode = 1
  }
}

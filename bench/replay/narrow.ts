// Which unit tests can give another result when a commit's tests are put back. The whole suite is too slow to replay.
import { existsSync, readFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { execa } from 'execa'

const VITEST_FILE = /^test\/.*\.test\.tsx?$/
const PYTEST_FILE = /^test\/python\/test_.*\.py$/
const RELATIVE_PATH = /(?<=')\.\.?\/[^'\n]+(?=')/g

export interface Selection {
  vitest: string[]
  pytest: string[]
}

/** The tests of the checked-out commit that are among `putBack`, or import one of those, however indirectly. */
export async function testsTouchedBy(project: string, putBack: readonly string[]): Promise<Selection> {
  const { stdout: files } = await execa('git', ['ls-files', 'test', 'smoke'], { cwd: project, lines: true })
  const imports = new Map(files.map((file) => [file, importsOf(project, file)]))
  const touched = new Set(putBack.filter((path) => existsSync(join(project, path))))
  for (const path of touched) {
    for (const [file, imported] of imports) if (imported.includes(path)) touched.add(file)
  }
  // Configuration reaches every test, and so may a Python helper, without an import that names its file.
  const reachesAll = putBack.some((path) => !/^(test|smoke)\/.*\.tsx?$/.test(path) && !PYTEST_FILE.test(path))
  const chosen = files.filter((file) => reachesAll || touched.has(file))
  return {
    vitest: chosen.filter((file) => VITEST_FILE.test(file)),
    pytest: chosen.filter((file) => PYTEST_FILE.test(file)),
  }
}

function importsOf(project: string, file: string): string[] {
  const paths = readFileSync(join(project, file), 'utf8').match(RELATIVE_PATH) ?? []
  return paths.map((path) => posix.join(posix.dirname(file), path))
}

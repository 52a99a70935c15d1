// The clean machine's user, in the shape that the smoke harness boots.
import assert from 'node:assert/strict'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import type { Env, Finished } from '../smoke/harness/home.ts'
import { QUIET_ENV } from '../smoke/harness/quiet.ts'
import { DSH, HOME, HOST_VERSION, KIT } from './layout.ts'

const program = readdirSync(DSH).find((name) => /^deepseek-harness-.*-(x64|arm64)$/.test(name))
assert.ok(program, `${DSH} holds no DSH executable`)
export const dshProgram = join(DSH, program)

/** Each phase has an agents home of its own, and so starts with no LoopX. */
export function tester(agentsHome: string) {
  const home = {
    host: {
      name: HOST_VERSION,
      kind: 'wheel',
      webEnv: { NODE_OPTIONS: `--require ${KIT}/smoke/hosts/mend-wheel.cjs` },
      install: async () => dshProgram,
    },
    root: HOME,
    workspace: HOME,
    launcher: join(agentsHome, 'runtime', 'dsh-loopx-plugin', 'bin', 'loopx'),
    env: {
      ...process.env,
      DSH_HOME: join(HOME, '.dsh'),
      DSH_AGENTS_HOME: agentsHome,
      ...QUIET_ENV,
    },
    cleanups: [] as (() => unknown)[],

    run: (file: string, args: string[], env?: Env): Promise<Finished> =>
      execa(file, args, { cwd: HOME, env: { ...home.env, ...env }, stdin: 'ignore', timeout: 600_000, reject: false }),

    /** The `dsh-loopx` of the web profile, with --json. */
    async cli(...args: string[]) {
      const bin = join(home.env.DSH_HOME, 'profiles', 'web', 'node_modules', '.bin', 'dsh-loopx')
      const { exitCode, stdout, stderr } = await home.run(bin, [...args, '--json'])
      assert.equal(stderr, '')
      return { exitCode, ...JSON.parse(stdout) }
    },
  }
  return home
}

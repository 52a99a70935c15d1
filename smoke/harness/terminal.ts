// A person's terminal beside a scene: the installed `dsh-loopx`, and a `dsh` on PATH that notes each start.
import { existsSync, readFileSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { execa } from 'execa'
import { cliOf } from './home.ts'
import { quote } from './reading.ts'
import type { Scene } from './scene.ts'

export async function terminalOf({ home, model }: Scene) {
  const pids = join(home.root, 'started-dshs')
  const variables = Object.entries({ ...home.host.webEnv, DEEPSEEK_BASE_URL: model.url })
  const lines = [
    '#!/bin/sh',
    `case "$*" in *--no-open*) echo $$ >> ${quote(pids)};; esac`,
    ...variables.map(([name, value]) => `export ${name}=${quote(value)}`),
    `exec ${quote(await home.host.install())} "$@"`,
  ]
  await writeFile(join(home.bin, 'dsh'), lines.join('\n'), { mode: 0o755 })
  const command = [join(home.bin, 'node'), cliOf(home)] as const

  function start(cwd: string, [file, ...args]: readonly [string, ...string[]], input: string | undefined) {
    const options = { cwd, env: home.env, extendEnv: false, reject: false, timeout: 240_000, all: true } as const
    const child = execa(file, args, input === undefined ? options : { ...options, input })
    home.cleanups.push(() => child.kill('SIGKILL'))
    return child
  }

  const terminal = {
    /** As a shell's words. */
    commandLine: command.map(quote).join(' '),
    /** With no terminal, as from cron. */
    cli: (cwd: string, args: string[], input = '') => start(cwd, [...command, ...args], input),
    /** In a pseudo-terminal, whose keyboard is `stdin`. */
    inTty: (cwd: string, args: string[]) =>
      start(cwd, ['script', '-qefc', `exec ${[...command, ...args].map(quote).join(' ')}`, '/dev/null'], undefined),
    async json(cwd: string, args: string[]) {
      const { exitCode, stdout, stderr } = await terminal.cli(cwd, [...args, '--json'])
      return { ...JSON.parse(stdout), exitCode, stderr }
    },
    /** The process ids of the DSHs that the command has started, the oldest first. */
    started: (): number[] => (existsSync(pids) ? readFileSync(pids, 'utf8').trim().split('\n').map(Number) : []),
    running: (): number[] => terminal.started().filter(isRunning),
  }
  return terminal
}

/** One whose parent was killed may stay a zombie in a container. */
function isRunning(pid: number): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

// The executables of `bin/`, for each shell. They hold absolute paths: the model's shell has no `DSH_AGENTS_HOME`.
import { join } from 'node:path'
import { ISOLATED } from '../system/process.ts'
import { hasPowerShell7, type Machine } from './candidates.ts'

/** How we know a launcher of ours on PATH, from whichever home. */
export const LAUNCHER_MARK = 'Written by dsh-loopx-plugin'
export const COMPANION = 'loopx-goal.mjs'
export const PYTHON_FLAGS = [...ISOLATED, '-S']

/** The programs that the executables start. */
export type Tools = Record<'python' | 'node', { path: string }>

interface Command {
  name: string
  program: string
  flags: readonly string[]
  script: string
  /** What it prints when `program` is not there. */
  gone: string
}

/** Their texts, by file name. */
export function launcherScripts(root: string, { python, node }: Tools, machine: Machine): Record<string, string> {
  const commands = [
    { name: 'loopx', tool: 'Python', program: python.path, flags: PYTHON_FLAGS, script: 'launcher.py' },
    { name: 'loopx-goal', tool: 'Node.js', program: node.path, flags: [], script: COMPANION },
  ].map(({ tool, ...rest }) => ({ ...rest, gone: `${rest.name}: its ${tool} is gone. Run /loopx-init in DSH.` }))
  const scripts: Record<string, string> = {}
  for (const command of commands) {
    scripts[command.name] = shellScript(command, root)
    if (machine.platform !== 'win32') continue
    scripts[`${command.name}.cmd`] = batchFile(command)
    // The PowerShell that comes with Windows prefers a .ps1 to a .cmd, and by default then refuses to run it.
    if (hasPowerShell7(machine)) scripts[`${command.name}.ps1`] = powerShellScript(command, root)
  }
  return scripts
}

function shellScript({ program, flags, script, gone }: Command, root: string): string {
  const word = (text: string): string => `'${text.replaceAll("'", `'"'"'`)}'`
  return [
    '#!/bin/sh',
    `# ${LAUNCHER_MARK}`,
    `program=${word(program)}`,
    `[ -x "$program" ] || { echo "${gone}" >&2; exit 127; }`,
    ['exec "$program"', ...flags, word(join(root, script)), '"$@"'].join(' '),
    '',
  ].join('\n')
}

function batchFile({ program, flags, script }: Command): string {
  return [
    `@rem ${LAUNCHER_MARK}`,
    // cmd reads this file in the console's code page, and the path below is UTF-8.
    '@chcp 65001 >nul',
    [`@"${program.replaceAll('%', '%%')}"`, ...flags, `"%~dp0..\\${script}"`, '%*'].join(' '),
    '',
  ].join('\r\n')
}

/** The arguments travel as JSON in a variable: before 7.3, PowerShell drops their quotes, and the empty ones. */
function powerShellScript({ program, flags, script, gone }: Command, root: string): string {
  const word = (text: string): string => `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`
  const run = ['& $program', ...flags, word(join(root, script))].join(' ')
  return [
    // Without a BOM, PowerShell 5.1 reads the paths in the system's code page.
    `\uFEFF# ${LAUNCHER_MARK}`,
    `$program = ${word(program)}`,
    `if (-not (Test-Path -LiteralPath $program)) { Write-Error ${word(gone)}; exit 127 }`,
    `$words = @(foreach ($each in $args) { if ($null -ne $each) { $each -join ',' } })`,
    '$env:DSH_LOOPX_ARGUMENTS = ConvertTo-Json -InputObject $words -Compress',
    'try {',
    `  if ($MyInvocation.ExpectingInput) { $input | ${run} } else { ${run} }`,
    '} finally {',
    '  $env:DSH_LOOPX_ARGUMENTS = $null',
    '}',
    'exit $LASTEXITCODE',
    '',
  ].join('\r\n')
}

// Each system's own way to put off idle sleep. Every command holds until its input ends, as it does when DSH dies.

import { win32 } from 'node:path'
import type { Machine } from '../../platform/runtime/candidates.ts'
import { type Env, pathFolders } from '../../platform/system/environment.ts'
import { type Resident, startResidentProcess } from '../../platform/system/process.ts'

export interface InhibitorCommand {
  /** What the status calls it, since a path may hold a home folder. */
  label: string
  file: string
  args: string[]
  /** Never a project's folder, which could then be neither deleted nor unmounted. */
  cwd: string
  env: Env
}

const ES_CONTINUOUS = 0x8000_0000
const ES_SYSTEM_REQUIRED = 0x1

const WINDOWS_SCRIPT = [
  "$ErrorActionPreference = 'Stop'",
  `$power = Add-Type -PassThru -Name Power -MemberDefinition '[DllImport("kernel32.dll")] public static extern uint SetThreadExecutionState(uint flags);'`,
  `if ($power::SetThreadExecutionState(${ES_CONTINUOUS + ES_SYSTEM_REQUIRED}) -eq 0) { exit 1 }`,
  '[void][Console]::In.ReadToEnd()',
].join('; ')

/** What the programs need. DSH's keys stay out. */
const PASSED_ON = /^(DBUS_\w+_BUS_ADDRESS|XDG_RUNTIME_DIR|System(Root|Drive)|windir|TE?MP|USERPROFILE|LOCALAPPDATA)$/i
const WHY = 'A goal is under way'

export function inhibitorCommand(machine: Machine): InhibitorCommand {
  const env = Object.fromEntries(Object.entries(machine.env).filter(([name]) => PASSED_ON.test(name)))
  if (machine.platform === 'darwin') {
    return { label: 'caffeinate', file: '/usr/bin/caffeinate', args: ['-i', '/bin/cat'], cwd: '/', env }
  }
  if (machine.platform === 'win32') {
    const cwd = machine.env.SystemRoot ?? 'C:\\Windows'
    const file = win32.join(cwd, 'System32', 'WindowsPowerShell', 'v1.0', 'powershell.exe')
    // With any other input format, PowerShell reads the input itself.
    const args = ['-NoProfile', '-NonInteractive', '-InputFormat', 'None', '-Command', WINDOWS_SCRIPT]
    return { label: 'PowerShell', file, args, cwd, env }
  }
  // GNOME's timer asks only its own session. Elsewhere a `sleep` lock would also refuse the person's own suspend.
  const [file, ...args] = /\bGNOME\b/i.test(machine.env.XDG_CURRENT_DESKTOP ?? '')
    ? (['gnome-session-inhibit', '--inhibit', 'suspend', '--app-id', 'dsh-loopx-plugin', '--reason', WHY] as const)
    : (['systemd-inhibit', '--what=idle', '--mode=block', '--who=dsh-loopx-plugin', `--why=${WHY}`] as const)
  const PATH = pathFolders(machine.env).join(':')
  return { label: file, file, args: [...args, 'cat'], cwd: '/', env: { ...env, PATH } }
}

/** One process for as long as it is wanted. One that fails is not started again until it is wanted anew. */
export class Inhibitor {
  /** Why the latest try failed. It outlasts the need, to explain a night that was slept through. */
  fault: string | undefined

  readonly #command: InhibitorCommand
  #phase: 'unwanted' | 'wanted' | 'closed' = 'unwanted'
  #child: Resident | undefined

  constructor(command: InhibitorCommand) {
    this.#command = command
  }

  want(wanted: boolean): void {
    const phase = wanted ? 'wanted' : 'unwanted'
    if (this.#phase === phase || this.#phase === 'closed') return
    this.#phase = phase
    this.#child?.end()
    this.#child = wanted ? this.#start() : undefined
  }

  close(): void {
    this.want(false)
    this.#phase = 'closed'
  }

  #start(): Resident | undefined {
    const { label, file, args, cwd, env } = this.#command
    const gone = (how: string): void => {
      if (this.#child === child) this.fault = `${label} ${how}`
    }
    let child: Resident | undefined
    this.fault = undefined
    try {
      child = startResidentProcess(file, args, { cwd, env }, { outputLine() {}, errorLine() {}, gone })
    } catch (error) {
      // Node reports the common reasons later, and throws the rest.
      this.fault = `${label} could not start (${(error as NodeJS.ErrnoException).code ?? 'no reason'})`
    }
    return child
  }
}

import { type Resident, startResidentProcess } from '../../platform/system/resident-process.ts'
import type { InhibitorCommand } from './commands.ts'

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

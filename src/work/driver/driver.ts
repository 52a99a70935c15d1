import type { GoalReaders } from '../../platform/loopx/reader.ts'
import type { GoalProposer, GoalTurn, Hold, ShowStatus, Subject } from '../../turns/proposals.ts'
import { type DriverWiring, GoalDriver } from './goal-driver.ts'

/** Proposes LoopX's next turn, or says why there is none. It never binds, spends or completes. */
export class Driver implements GoalProposer {
  readonly #readers: GoalReaders
  readonly #wiring: DriverWiring
  readonly #drivers = new WeakMap<Subject, GoalDriver>()

  constructor(readers: GoalReaders, wiring: DriverWiring) {
    this.#readers = readers
    this.#wiring = wiring
  }

  propose(subject: Subject, signal: AbortSignal, show: ShowStatus): Promise<GoalTurn | Hold> {
    const driver = this.#drivers.get(subject) ?? new GoalDriver(subject, this.#readers.of(subject), this.#wiring)
    this.#drivers.set(subject, driver)
    return driver.propose(signal, show)
  }
}

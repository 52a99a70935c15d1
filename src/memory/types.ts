import type { Breakers } from './breakers.ts'
import type { Settings } from './settings.ts'
import type { MemoryWorker } from './worker.ts'

/** What the parts of the memory row share. */
export interface Memory {
  settings: Settings
  worker: MemoryWorker
  breakers: Breakers
}

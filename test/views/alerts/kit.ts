import { beforeEach, onTestFinished, vi } from 'vitest'
import { startAlertService } from '../../../smoke/harness/alert-service.ts'
import { scratch } from '../../platform/runtime/scratch.ts'

/** Each test gets a home of its own, and no proxy of the developer's. */
export function isolateEachTest() {
  beforeEach(() => {
    vi.stubEnv('DSH_HOME', scratch())
    for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined)
    return () => {
      vi.unstubAllEnvs()
      vi.useRealTimers()
      vi.restoreAllMocks()
    }
  })
}

export async function serve(answer) {
  const service = await startAlertService(answer)
  onTestFinished(service.close)
  return service
}

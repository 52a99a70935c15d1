import type { DoctorCheck } from '../../platform/runtime/checks.ts'
import { createRuntime } from '../../platform/runtime/index.ts'
import { readObserver } from '../../views/status/observer.ts'
import { OBSERVER_PREFIX, observerConfig } from '../../wire/observer/config.ts'

/** Reads this shell's variables, and the ledger of the project in the working folder. */
export const observerCheck: DoctorCheck = {
  id: 'observer',
  async run({ env, signal }) {
    const config = observerConfig(env)
    if (!config) return { status: 'skipped', detail: `No ${OBSERVER_PREFIX}* variable is set.` }
    const runtime = createRuntime(env)
    if (!(await runtime.versions()).loopx) return { status: 'skipped', detail: 'LoopX is not installed.' }
    const { text: detail, advice } = await readObserver({ runtime, cwd: process.cwd(), signal }, config, env)
    return advice ? { status: 'warn', code: 'observer_attention', detail, cure: advice } : { status: 'ok', detail }
  },
}

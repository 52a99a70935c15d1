import { addGoalBar } from './goalbar/index.ts'
import { defineRow, NO_SETTINGS } from './host/row.ts'
import { createRuntime } from './runtime/index.ts'
import { addStatusCommand } from './status/index.ts'
import { useGate } from './turns/gate.ts'

export const name = 'loopx-goalbar'

export const apply = defineRow(name, NO_SETTINGS, (ctx) => {
  const gate = useGate(ctx)
  const runtime = createRuntime()
  addStatusCommand(ctx, gate, runtime)
  addGoalBar(ctx, gate, runtime)
})

import { z } from 'zod'
import { defineRow } from './host/row.ts'
import { createRuntime } from './runtime/index.ts'
import { addStatusCommand } from './status/index.ts'
import { useGate } from './turns/gate.ts'

export const name = 'loopx-goalbar'

export const apply = defineRow(name, z.strictObject({}), (ctx) => {
  addStatusCommand(ctx, useGate(ctx), createRuntime())
})

import { defineRow, guarded } from '../platform/host/row.ts'
import { reportUnsupported } from '../platform/host/support.ts'
import { bootstrapLoopx, Settings } from '../work/init/bootstrap.ts'

export const name = 'loopx-init-command'

export const apply = defineRow(name, Settings, (ctx, settings) => {
  guarded('Looking at what DSH supports', reportUnsupported)(ctx)
  return bootstrapLoopx(ctx, settings)
})

import { defineRow } from '../platform/host/row.ts'
import { bootstrapLoopx, Settings } from '../work/init/bootstrap.ts'

export const name = 'loopx-init-command'

export const apply = defineRow(name, Settings, bootstrapLoopx)

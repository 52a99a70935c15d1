import { z } from 'zod'
import { defineRow } from '../host/row.ts'

export const name = 'loopx-shadow-observer'

export const apply = defineRow(name, z.strictObject({}), () => {})

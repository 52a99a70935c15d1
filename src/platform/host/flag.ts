import { z } from 'zod'

/** A switch among a row's settings. YAML 1.1 reads a bare `off` as false, and YAML 1.2 leaves `off` and `no` as words. */
export const flag = z.union([z.boolean(), z.stringbool()], { error: 'expected true or false' })

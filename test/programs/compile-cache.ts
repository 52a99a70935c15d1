import { join } from 'node:path'
import { ROOT } from '../../scripts/cache.mjs'

/** Tests run the programs from their sources, and stripping the types anew would be most of each start. */
export const NODE_COMPILE_CACHE = join(ROOT, 'node_modules', '.cache', 'compile-cache')

// What is kept of each release, in test/fixtures/released/<version>/.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../../scripts/cache.mjs'
import type { Host } from '../harness/index.ts'

const FOLDER = join(ROOT, 'test', 'fixtures', 'released')

export const releases = (): string[] => readdirSync(FOLDER).filter((name) => /^\d/.test(name))

export type Story = 'home' | 'queue'

/** One for each kind of host, since their logs differ. */
export const homeFile = (version: string, host: Pick<Host, 'kind'>, story: Story = 'home'): string =>
  join(FOLDER, version, `${story}-${host.kind}.json.zst`)

// How a release smoke reports: one line for each check, ending at the first that fails.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'yaml'
import { ROOT } from '../../scripts/cache.mjs'

export const PACKAGE = 'dsh-loopx-plugin'

export const ROWS: string[] = parse(readFileSync(join(ROOT, 'cordis.patch.yml'), 'utf8'))
  .flatMap(({ insert = [] }) => insert)
  .map(({ id }: { id: string }) => id)

export async function check<T>(title: string, body: () => T | Promise<T>): Promise<T> {
  try {
    const result = await body()
    console.log(`ok      ${title}`)
    return result
  } catch (error) {
    console.log(`FAILED  ${title}`)
    throw error
  }
}

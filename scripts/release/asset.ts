// Checksums: the line that `sha256sum` reads, and an uploaded asset held against it.
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import { SetupError } from '../toolchain.mjs'

const DOWNLOAD_MS = 120_000

/** Writes `<tarball>.sha256`, and returns the sum. */
export function writeChecksum(tarball: string): string {
  const sum = createHash('sha256').update(readFileSync(tarball)).digest('hex')
  writeFileSync(`${tarball}.sha256`, `${sum}  ${basename(tarball)}\n`)
  return sum
}

async function sumAt(url: URL): Promise<string> {
  const hash = createHash('sha256')
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_MS) })
    if (!response.ok) throw new Error(`HTTP ${response.status}`)
    for await (const chunk of response.body ?? []) hash.update(chunk)
  } catch (error) {
    // A URL can carry a token, so only its host is named.
    const why = error.cause?.code ?? error.message
    throw new SetupError(`Could not download the asset from ${url.host} (${why}). Is the release public, and no draft?`)
  }
  return hash.digest('hex')
}

/** Resolves with the sum if the file at `address` is the `tarball` that was checked. */
export async function verifyAsset(address: string, tarball: string): Promise<string> {
  const url = URL.parse(address.trim())
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new SetupError("--asset takes the file's public http or https URL, with no user name or password.")
  }
  const record = `${tarball}.sha256`
  if (!existsSync(record)) throw new SetupError(`There is no ${record}. Run \`npm run release:check\` first.`)
  const [expected] = readFileSync(record, 'utf8').split(' ')
  const found = await sumAt(url)
  if (found === expected) return found
  throw new SetupError(`The asset's SHA-256 is ${found}, not ${expected}. Upload ${tarball} again.`)
}

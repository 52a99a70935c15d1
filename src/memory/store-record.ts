// Tells `dsh-loopx memory`, which reads no profile, where each profile keeps its store.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { stateFolder } from '../platform/system/dsh-home.ts'
import { readTextSync, replacePrivateFileSync } from '../platform/system/files.ts'
import { sha256 } from '../platform/system/hash.ts'
import { type Places, usualPlaces } from './settings.ts'

/** While every profile uses the usual store, nothing is written. */
export function recordStore(profile: string, places: Places): void {
  const folder = join(stateFolder(), 'memory-stores')
  if (!existsSync(folder) && isDeepStrictEqual(places, usualPlaces())) return
  const file = join(folder, `${sha256(profile).slice(0, 12)}.json`)
  const text = `${JSON.stringify({ version: 1, profile, ...places })}\n`
  if (readTextSync(file) !== text) replacePrivateFileSync(file, text)
}

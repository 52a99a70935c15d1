// Apart from the code that builds a generation, because every start asks this and few need the installer.
import { join } from 'node:path'
import { z } from 'zod'
import { parseJson, readTextSync } from '../../system/files.ts'
import type { Managed } from '../receipt.ts'
import { type Depth, FileList, filesMatch } from './manifest.ts'

const Manifest = z.object({ schema: z.literal(1), files: FileList })

export async function generationIntact(root: string, { generation }: Managed, depth: Depth): Promise<boolean> {
  const folder = join(root, 'gen', generation)
  const manifest = parseJson(Manifest, readTextSync(join(folder, 'manifest.json')))
  return manifest !== undefined && filesMatch(folder, manifest.files, depth)
}

import { join } from 'node:path'
import { z } from 'zod'
import { parseJson, readText, readTextSync, replaceFile } from '../system/files.ts'

/** Size and SHA-256 by relative path. */
export type FileList = Record<string, [size: number, sha256: string]>

const isEntry = (entry: unknown): boolean =>
  Array.isArray(entry) && entry.length === 2 && typeof entry[0] === 'number' && typeof entry[1] === 'string'

// Thousands of entries at every start, which `z.record` would copy one by one.
export const FileList = z.custom<FileList>(
  (files) => files instanceof Object && !Array.isArray(files) && Object.values(files).every(isEntry),
)

const FileName = z.string().regex(/^\w[\w.+-]*$/)

const KeptFile = z.object({ name: FileName, sha256: z.string() })
export type KeptFile = z.infer<typeof KeptFile>

const Tool = z.object({
  path: z.string(),
  version: z.string(),
  /** Where a Python's links led. It changes when `python3` comes to mean another version. */
  target: z.string().optional(),
})
export type Tool = z.infer<typeof Tool>

const Managed = z.object({
  kind: z.literal('managed'),
  version: z.string(),
  generation: FileName,
  /** The Python, as `major.minor`, that the generation's bytecode is for. */
  compiledFor: z.string(),
  wheel: KeptFile,
  /** The wheels of the packages that it needs. */
  dependencies: z.array(KeptFile).optional(),
})
export type Managed = z.infer<typeof Managed>

const External = z.object({
  kind: z.literal('external'),
  version: z.string(),
  path: z.string(),
  /** Size and time of the executable, which its installer rewrites on an upgrade. */
  stamp: z.string(),
})
export type External = z.infer<typeof External>

/** `current.json`. Replacing it is what publishes an install; python/launcher.py reads it too. */
const Receipt = z.object({
  schema: z.literal(1),
  /** `PYTHON_BIN` and `LOOPX_BIN` as they were, so that a change is noticed without a probe. */
  pins: z.object({ python: z.string(), loopx: z.string() }),
  python: Tool,
  node: Tool,
  loopx: z.discriminatedUnion('kind', [Managed, External]),
  /** The generation before this one. */
  previous: Managed.optional(),
  /** Absent until the skills have been read back. */
  skills: FileList.optional(),
})
export type Receipt = z.infer<typeof Receipt>

/** Synchronous: in a starting DSH, an awaited read would queue behind all of DSH's own work. */
export function readReceipt(root: string): Receipt | undefined {
  return parseJson(Receipt, readTextSync(join(root, 'current.json')))
}

export async function writeReceipt(root: string, receipt: Receipt): Promise<void> {
  const path = join(root, 'current.json')
  const text = `${JSON.stringify(Receipt.parse(receipt))}\n`
  if (text !== (await readText(path))) await replaceFile(path, text)
}

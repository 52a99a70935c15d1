// What a goal did to its files, as the Goal tab gets it. Every text in it is redacted.
import { z } from 'zod'

const FileType = z.enum(['file', 'executable', 'link'])
export type FileType = z.infer<typeof FileType>

/** What a report's list leaves unsaid of a file. */
export const FileTraits = z.strictObject({
  path: z.string(),
  role: z.enum(['test', 'test_settings', 'may_hold_settings']).optional(),
  /** Each is absent where there was no such file. */
  was: FileType.optional(),
  is: FileType.optional(),
})
export type FileTraits = z.infer<typeof FileTraits>

export const DiffLine = z.strictObject({
  /** Its numbers. An added line has no `before`, and a removed one no `after`. */
  before: z.number().optional(),
  after: z.number().optional(),
  /** Its text in pieces, of which the second, the fourth and so on are the words that changed. */
  pieces: z.array(z.string()),
  /** How many characters of a very long line are left out. */
  cut: z.number().optional(),
  lacksNewline: z.literal(true).optional(),
})
export type DiffLine = z.infer<typeof DiffLine>

const Side = z.strictObject({ bytes: z.number(), image: z.string().startsWith('data:image/').optional() })

/** One stretch of the goal's work on a file. There are several where somebody else changed the file in between. */
export const Comparison = z.strictObject({
  /** Only of a binary file or an image. */
  sides: z.strictObject({ before: Side.optional(), after: Side.optional() }).optional(),
  lines: z.array(DiffLine),
  /** Those beyond the limit that was asked for. */
  linesLeft: z.number(),
})
export type Comparison = z.infer<typeof Comparison>

/** `whole` adds the unchanged lines, and the ends of long ones. */
export const Extent = z.strictObject({ maxLines: z.int().positive(), whole: z.boolean() })
export type Extent = z.infer<typeof Extent>

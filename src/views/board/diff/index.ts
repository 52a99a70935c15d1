// What a goal's own turns did to each file, for the Goal tab. It is loaded when a diff is first looked at.
import { isRunnerConfig, isTestMaterial, mayHoldSettings, replacesRunner } from '../../../goal/file-names.ts'
import { checkpointsOf } from '../../../goal/report/build.ts'
import { readCheckpoints } from '../../../platform/git/checkpoint-list.ts'
import {
  contentOf,
  diffLines,
  type FileHistory,
  fileHistories,
  type Line,
  linesOf,
  type Step,
} from '../../../platform/git/file-diff.ts'
import type { Repository } from '../../../platform/git/git.ts'
import { joinSpans, spansIn } from '../../../platform/git/turns.ts'
import { MODES, type Version } from '../../../platform/git/versions.ts'
import { type Runtime, redactTextsIn } from '../../../platform/runtime/index.ts'
import type { Comparison, Extent, FileTraits, FileType } from '../../../wire/board/diff.ts'
import type { GoalRecord } from '../../../wire/report/report.ts'
import { markChangedWords } from './changed-words.ts'
import { imageUrl, JUDGED_CONTEXT, type Redact, redactLines, redactorOf } from './redaction.ts'

const SHOWN_CONTEXT = 3
const MAX_LINE_CHARS = 2000
/** More lines than a file in the checkpoints can have. */
const WHOLE_FILE = 2 ** 24

async function historiesIn(repository: Repository): Promise<FileHistory[]> {
  return fileHistories(repository, joinSpans(spansIn(await readCheckpoints(repository))))
}

/** Null if the names could not be redacted. */
export async function readFileTraits(record: GoalRecord, runtime: Runtime): Promise<FileTraits[] | null> {
  const traits = (await historiesIn(checkpointsOf(record, undefined))).map(({ firstPath, path, steps }) => {
    const [was, is] = [typeOf(steps[0]?.before), typeOf(steps.at(-1)?.after)]
    return { path: is ? path : firstPath, role: roleOf(path) ?? roleOf(firstPath), was, is }
  })
  return (await redactTextsIn(runtime, traits, ['role', 'was', 'is'])) ?? null
}

function typeOf(version: Version | undefined): FileType | undefined {
  return (Object.keys(MODES) as FileType[]).find((type) => MODES[type] === version?.mode)
}

function roleOf(path: string): FileTraits['role'] {
  if (isRunnerConfig(path) || replacesRunner(path, [''])) return 'test_settings'
  if (isTestMaterial(path)) return 'test'
  return mayHoldSettings(path) ? 'may_hold_settings' : undefined
}

/** A renamed file is found by either name. Null if it could not be redacted. */
export async function readDiff(
  record: GoalRecord,
  path: string,
  extent: Extent,
  runtime: Runtime,
): Promise<Comparison[] | null> {
  const repository = checkpointsOf(record, undefined)
  const histories = await historiesIn(repository)
  const history = histories.find((each) => each.path === path) ?? histories.find((each) => each.firstPath === path)
  const comparisons: Comparison[] = []
  for (const step of history?.steps ?? []) {
    const comparison = await compare(repository, step, { ...extent, path }, redactorOf(runtime))
    if (!comparison) return null
    comparisons.push(comparison)
  }
  return comparisons
}

/** As git tells them apart. */
const isBinary = (content: Buffer | undefined): boolean => content?.subarray(0, 8000).includes(0) ?? false

async function compare(
  repository: Repository,
  step: Step,
  { path, maxLines, whole }: Extent & { path: string },
  redact: Redact,
): Promise<Comparison | undefined> {
  const [before, after] = await Promise.all([contentOf(repository, step.before), contentOf(repository, step.after)])
  const isLink = [step.before?.mode, step.after?.mode].includes(MODES.link)
  const isText = !isBinary(before) && !isBinary(after)
  const sideOf = async (content: Buffer | undefined) =>
    content && {
      bytes: content.length,
      image: isText || isBinary(content) ? await imageUrl(content, isText, redact) : undefined,
    }
  const hasSides = !isText || (/\.svg$/i.test(path) && !isLink)
  const sides = hasSides ? { before: await sideOf(before), after: await sideOf(after) } : undefined
  if (!isText) return { sides, lines: [], linesLeft: 0 }

  const all = await linesOfStep(repository, step, after ?? before, whole ? WHOLE_FILE : JUDGED_CONTEXT)
  const wanted = whole ? all : all.filter((_line, index) => isNearChange(all, index))
  const safe = await redactLines(wanted.slice(0, maxLines), all, redact)
  if (!safe) return undefined
  const lines = safe.map(({ text, lacksNewline, ...numbers }) => {
    const kept = whole ? text : text.slice(0, MAX_LINE_CHARS).replace(/\p{Surrogate}$/u, '')
    // A link's target never ends in one.
    return {
      ...numbers,
      pieces: [kept],
      cut: text.length - kept.length || undefined,
      lacksNewline: isLink ? undefined : lacksNewline,
    }
  })
  return { sides, lines: markChangedWords(lines), linesLeft: wanted.length - lines.length }
}

async function linesOfStep(
  repository: Repository,
  { before, after }: Step,
  content: Buffer | undefined,
  context: number,
): Promise<Line[]> {
  if (before && after && before.blob !== after.blob) return diffLines(repository, before.blob, after.blob, context)
  return content ? linesOf(content, [...(before ? ['before' as const] : []), ...(after ? ['after' as const] : [])]) : []
}

function isNearChange(lines: readonly Line[], index: number): boolean {
  const near = lines.slice(Math.max(0, index - SHOWN_CONTEXT), index + SHOWN_CONTEXT + 1)
  return near.some(({ before, after }) => !before || !after)
}

// Each file's way through a goal's checkpoints, across renames, and the lines in which two of its versions differ.
import { totalLines } from '../../wire/report/account-lines.ts'
import type { LineCounts } from '../../wire/report/files.ts'
import { git, type Repository, textOfPath } from './git.ts'
import { diffTreeInput, linesInNumstat, type Span } from './turns.ts'
import { isSameVersion, readBlobs, Version } from './versions.ts'

/** A side is absent where there was no such file. */
export interface Step {
  before?: Version | undefined
  after?: Version | undefined
}

export interface FileHistory {
  firstPath: string
  path: string
  /** More than one only where somebody else changed the file between two spans. */
  steps: Step[]
  /** Absent for a binary file. */
  lines: LineCounts | undefined
}

const ENTRY = /:(\d+) (\d+) (\w+) (\w+) (?:R\d+\0([^\0]+)|[A-Z])\0([^\0]+)\0|(\d+|-)\t(\d+|-)\t(?:\0[^\0]+\0)?[^\0]+\0/g

async function entriesIn(repository: Repository, spans: readonly Span[]): Promise<RegExpExecArray[]> {
  const args = ['diff-tree', '--stdin', '--no-commit-id', '-r', '-z', '--raw', '--numstat', '--find-renames']
  const joinedAt = spans.findIndex(({ theirs }) => theirs)
  // A span in which somebody else changed files too is asked for by itself.
  const count = joinedAt < 0 ? spans.length : Math.max(1, joinedAt)
  const theirs = new Set(spans[0]?.theirs?.map(textOfPath))
  const output = textOfPath(await git(repository, args, { input: diffTreeInput(spans.slice(0, count)) }))
  const entries = [...output.matchAll(ENTRY)].filter(([entry]) => !theirs.has(/([^\0\t]+)\0$/.exec(entry)?.[1] ?? ''))
  return count < spans.length ? entries.concat(await entriesIn(repository, spans.slice(count))) : entries
}

export async function fileHistories(repository: Repository, spans: readonly Span[]): Promise<FileHistory[]> {
  const entries = await entriesIn(repository, spans)
  // git lists a span's files twice, in the same order: their versions, and then their counts.
  const counts = entries.filter((entry) => entry[7]).values()
  const byPath = new Map<string, FileHistory>()
  for (const [, modeBefore, modeAfter, blobBefore, blobAfter, from, path] of entries) {
    if (!path) continue
    const [added, removed] = counts.next().value?.slice(7) ?? []
    const before = Version.safeParse({ mode: modeBefore, blob: blobBefore }).data
    const after = Version.safeParse({ mode: modeAfter, blob: blobAfter }).data
    const lines = linesInNumstat(added, removed)
    // A rename onto a name that the goal had deleted must not hide what was deleted.
    if (from && byPath.has(path)) {
      extend(from, from, { before }, lines)
      extend(path, path, { after }, lines)
    } else extend(from ?? path, path, { before, after }, lines)
  }
  return [...byPath.values()]

  function extend(from: string, path: string, step: Step, counted: LineCounts | undefined): void {
    const past = byPath.get(from) ?? { firstPath: from, path, steps: [], lines: { added: 0, removed: 0 } }
    const lines = counted && past.lines && totalLines([past, { lines: counted }])
    byPath.delete(from)
    byPath.set(path, { ...past, path, steps: withStep(past.steps, step), lines })
  }
}

function withStep(steps: readonly Step[], step: Step): Step[] {
  const last = steps.at(-1)
  if (!last || !isSameVersion(last.after, step.before)) return [...steps, step]
  return steps.with(-1, { before: last.before, after: step.after })
}

export async function contentOf(repository: Repository, version: Version | undefined): Promise<Buffer | undefined> {
  return version && (await readBlobs(repository, [version.blob]).next()).value
}

export interface Line {
  /** Its numbers. An added line has no `before`, and a removed one no `after`. */
  before?: number | undefined
  after?: number | undefined
  text: string
  lacksNewline?: true | undefined
}

/** The lines that differ, with `context` unchanged ones round each. */
export async function diffLines(
  repository: Repository,
  before: string,
  after: string,
  context: number,
): Promise<Line[]> {
  const args = ['diff', '--text', '--no-ext-diff', '--no-textconv', `--unified=${context}`, before, after]
  const patch = textOfPath(await git(repository, args))
  const lines: Line[] = []
  for (const hunk of patch.split(/\n(?=@@ )/).slice(1)) {
    const [heading = '', ...signed] = hunk.split('\n')
    let [inBefore = 0, inAfter = 0] = /-(\d+)\S* \+(\d+)/.exec(heading)?.slice(1).map(Number) ?? []
    for (const line of signed.filter(Boolean)) {
      if (line[0] === '\\') Object.assign(lines.at(-1) ?? {}, { lacksNewline: true })
      else
        lines.push({
          ...(line[0] !== '+' && { before: inBefore++ }),
          ...(line[0] !== '-' && { after: inAfter++ }),
          text: line.slice(1),
        })
    }
  }
  return lines
}

/** The same for a file that only one side has, or that both have alike. */
export function linesOf(content: Buffer, sides: readonly ('before' | 'after')[]): Line[] {
  const texts = content.toString().split('\n')
  const lines = texts.map(
    (text, index): Line => ({ ...Object.fromEntries(sides.map((side) => [side, index + 1])), text }),
  )
  const last = lines.pop()
  return last?.text ? [...lines, { ...last, lacksNewline: true }] : lines
}

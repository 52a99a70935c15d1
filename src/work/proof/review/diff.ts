// A goal's changes as the reviewer reads them.
import { git, type Repository, textOfPath } from '../../../platform/git/git.ts'
import { changesIn, type FileChange, type Span } from '../../../platform/git/turns.ts'
import { hasFailureCode } from '../../../wire/failure.ts'

/** About 70,000 tokens, which every current model takes. */
export const MAX_DIFF_CHARS = 240_000
/** Files with more changed lines than this, all together, cannot fit. */
const MAX_LINES = 20_000
const MAX_PATHS_CHARS = 24_000
const MAX_NAMED = 200
const PATCH = ['diff-tree', '-r', '--patch', '--unified=8', '--no-renames', '--no-ext-diff', '--no-textconv']
/** Nobody writes these by hand, so they hold no part of a task. */
const GENERATED = /(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum|[^/]+\.(lock|lockb|min\.js|min\.css|map))$/

export interface Diff {
  /** Not redacted. */
  text: string
  /** The files that should have been in it, and did not fit. */
  unseen: string[]
}

const sizeOf = ({ lines }: FileChange): number => (lines ? lines.added + lines.removed : 0)

export async function diffForReview(repository: Repository, span: Span): Promise<Diff> {
  const [changes = []] = await changesIn(repository, [span])
  const isWorthReading = ({ path, kind, lines }: FileChange): boolean =>
    !!lines && kind !== 'deleted' && !GENERATED.test(path)
  const wanted = changes.filter(isWorthReading).sort((a, b) => sizeOf(a) - sizeOf(b))
  const patches = await patchesOf(repository, span, wanted)
  const shown: string[] = []
  let room = MAX_DIFF_CHARS
  for (const patch of patches.sort((a, b) => a.length - b.length)) {
    room -= patch.length
    if (room >= 0) shown.push(patch)
  }
  const headers = new Set(shown.map((patch) => patch.slice(0, patch.indexOf('\n'))))
  const isShown = ({ path }: FileChange): boolean => headers.has(`diff --git a/${path} b/${path}`)
  const unseen = shown.length >= wanted.length ? [] : wanted.filter((change) => !isShown(change))
  const named = [...unseen, ...changes.filter((change) => !isWorthReading(change))].slice(0, MAX_NAMED)
  const lines = named.map(({ path, kind }) => `Not shown: ${JSON.stringify(textOfPath(path))} (${kind})\n`)
  return {
    text: lines.join('') + textOfPath(shown.sort().join('')),
    unseen: unseen.map(({ path }) => textOfPath(path)),
  }
}

/** Of the smallest files, as many as may fit. */
async function patchesOf(repository: Repository, span: Span, smallestFirst: readonly FileChange[]): Promise<string[]> {
  let [lines, chars] = [0, 0]
  const paths = smallestFirst.flatMap((change) => {
    lines += sizeOf(change)
    chars += change.path.length + 1
    return lines <= MAX_LINES && chars <= MAX_PATHS_CHARS ? textOfPath(change.path) : []
  })
  if (paths.length === 0) return []
  try {
    const output = await git(repository, ['--literal-pathspecs', ...PATCH, span.before, span.after, '--', ...paths])
    return output.split(/^(?=diff --git )/m).filter(Boolean)
  } catch (error) {
    if (hasFailureCode(error, 'output_too_large')) return []
    throw error
  }
}

// Makes room in one goal's checkpoints: by packing them, then by joining each turn's spans, then by joining middle turns.
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { namesIn } from '../system/files.ts'
import { type Checkpoint, readCheckpoints, rewriteCheckpoints } from './checkpoint-list.ts'
import { asLines, git, type Repository } from './git.ts'
import { leftOutFolderOf } from './left-out.ts'
import { editsWithPermissions } from './permissions.ts'
import { diskUse } from './room.ts'
import { netLeftOutChanges } from './stamps.ts'
import { allSpansIn, isLost, type RecordedSpan } from './turns.ts'
import { type LoggedUndo, readUndos } from './undo-log.ts'

interface Piece {
  span: RecordedSpan
  /** What the goal changed in it. */
  own: Set<string>
  /** What somebody else changed since the span before. */
  gap: Set<string>
}

type MayJoin = (left: Piece, right: Piece, next: Piece | undefined) => boolean

export async function makeRoom(repository: Repository, pinned: readonly string[], bytes: number): Promise<void> {
  const undos = await readUndos(repository)
  const ofUndos = undos.flatMap(({ commit, edits }) => [
    commit,
    ...edits.flatMap((each) => [each.before?.blob, each.after?.blob]),
  ])
  const roots = await existing(repository, ['HEAD', ...pinned, ...ofUndos.flatMap((id) => id ?? [])])
  const objectsOf = (spans: readonly RecordedSpan[]): string[] => [
    ...new Set([...roots, ...spans.flatMap((span) => (isLost(span) ? [] : [span.before, span.after]))]),
  ]
  const spans = allSpansIn(await readCheckpoints(repository))
  await keepOnly(repository, objectsOf(spans))
  if ((await diskUse(repository)) <= bytes) return

  let pieces = await piecesOf(repository, spans)
  const fits = async (): Promise<boolean> => {
    const input = asLines(objectsOf(pieces.map(({ span }) => span)))
    return (
      Number(await git(repository, ['rev-list', '--objects', '--no-walk', '--disk-usage', '--stdin'], { input })) <=
      bytes
    )
  }
  for (const mayJoin of waysToJoin(spans, undos)) {
    for (let count = -1; count !== pieces.length && !(await fits()); ) {
      count = pieces.length
      pieces = joinPairs(pieces, mayJoin)
    }
  }
  const kept = pieces.map(({ span }) => span)
  await rewriteCheckpoints(repository, linesOf(kept))
  await keepOnly(repository, objectsOf(kept))
  await dropUnusedLists(repository, kept)
}

export const linesOf = (spans: readonly RecordedSpan[]): Checkpoint[] =>
  spans.flatMap((span) => (isLost(span) ? span.opening : [span.opening, span.closing]))

async function existing(repository: Repository, names: readonly string[]): Promise<string[]> {
  const output = await git(repository, ['cat-file', '--batch-check=%(objectname)'], { input: asLines(names) })
  return output.match(/^[\da-f]{40}$/gm) ?? []
}

/** The new pack is whole before anything goes. `--shallow` leaves behind the parents that release 0.3.0 gave its commits. */
async function keepOnly(repository: Repository, objects: readonly string[]): Promise<void> {
  const folder = join(repository.gitDir, 'objects')
  const commits = await git(repository, ['rev-list', '--no-walk', '--stdin'], { input: asLines(objects) })
  const input = commits.replace(/^(?=\w)/gm, '--shallow ') + asLines(objects)
  const args = ['pack-objects', '--revs', '--quiet', '--threads=1', '--window=4', '--delta-base-offset']
  const name = (await git(repository, [...args, join(folder, 'pack', 'pack')], { input })).trim()
  const loose = namesIn(folder).filter((each) => /^[\da-f]{2}$/.test(each))
  const packs = namesIn(join(folder, 'pack')).flatMap((each) => (each.includes(name) ? [] : join('pack', each)))
  for (const old of [...loose, ...packs]) await rm(join(folder, old), { recursive: true, force: true, maxRetries: 3 })
}

async function dropUnusedLists(repository: Repository, spans: readonly RecordedSpan[]): Promise<void> {
  const used = new Set(spans.map(({ opening }) => opening.leftOut))
  const folder = leftOutFolderOf(repository)
  for (const name of namesIn(folder)) if (!used.has(name)) await rm(join(folder, name), { force: true })
}

async function piecesOf(repository: Repository, spans: readonly RecordedSpan[]): Promise<Piece[]> {
  const whole = spans.filter((span) => !isLost(span))
  const gaps = whole.map(({ before }, index) => ({ before: whole[index - 1]?.after ?? before, after: before }))
  const paths = (await editsWithPermissions(repository, [...whole, ...gaps])).map((edits) =>
    edits.map(({ path }) => path),
  )
  const placeOf = new Map(whole.map((span, index) => [span, index]))
  return spans.map((span) => {
    const index = placeOf.get(span) ?? paths.length
    return { span, own: new Set(paths[index]), gap: new Set(paths[whole.length + index]) }
  })
}

/** The cheapest loss first. The last mixes the person's edits with the goal's, in files that both changed. */
function waysToJoin(spans: readonly RecordedSpan[], undos: readonly LoggedUndo[]): MayJoin[] {
  const areAlike = ({ span: left }: Piece, { span: right }: Piece): boolean =>
    ![left, right].some((span) => isLost(span) || span.closing.late) &&
    left.closing.branch === right.opening.branch &&
    left.opening.followUp === right.opening.followUp &&
    !undos.some(({ time }) => time >= left.opening.time && time <= right.closing.time)
  const inOneTurn: MayJoin = (left, right) => areAlike(left, right) && left.span.number === right.span.number
  const inMiddleTurns: MayJoin = (left, right, next) =>
    areAlike(left, right) &&
    left.span.number !== spans[0]?.number &&
    next !== undefined &&
    next.span.number !== right.span.number
  const unmixed =
    (mayJoin: MayJoin): MayJoin =>
    (left, right, next) =>
      mayJoin(left, right, next) && othersIn(left, right).isDisjointFrom(left.own.union(right.own))
  return [unmixed(inOneTurn), unmixed(inMiddleTurns), inOneTurn, inMiddleTurns]
}

const othersIn = (left: Piece, right: Piece): Set<string> =>
  new Set([...(left.span.theirs ?? []), ...right.gap, ...(right.span.theirs ?? [])])

/** Each is joined at most once, so that what stays is spread evenly. */
function joinPairs(pieces: readonly Piece[], mayJoin: MayJoin): Piece[] {
  const joined: Piece[] = []
  for (let index = 0; index < pieces.length; index += 1) {
    const [left, right, next] = pieces.slice(index, index + 3) as [Piece, Piece?, Piece?]
    const joins = right && mayJoin(left, right, next)
    joined.push(joins ? joinPieces(left, right) : left)
    if (joins) index += 1
  }
  return joined
}

function joinPieces(left: Piece, right: Piece): Piece {
  const own = left.own.union(right.own)
  const others = othersIn(left, right)
  const theirs = others.isSubsetOf(own) ? undefined : [...others.difference(own)]
  const [first, last] = [left.span.closing, right.span.closing]
  const both = (list: 'drawnOn' | 'commits' | 'byTool' | 'byName'): string[] => [
    ...new Set([...(first[list] ?? []), ...(last[list] ?? [])]),
  ]
  const isSureIn = ({ own: changed, span: { closing } }: Piece, path: string): boolean =>
    !changed.has(path) || [closing.byTool, closing.byName].some((list) => list?.includes(path))
  const isSure = (path: string): boolean => !others.has(path) && isSureIn(left, path) && isSureIn(right, path)
  const lastNumber = last.through ?? right.span.number
  const closing: Checkpoint = {
    ...last,
    turn: first.turn,
    through: lastNumber > left.span.number ? lastNumber : undefined,
    theirs,
    byTool: both('byTool').filter((path) => isSure(path) && !both('byName').includes(path)),
    byName: both('byName').filter(isSure),
    drawnOn: both('drawnOn'),
    commits: both('commits'),
    leftOutChanges: netLeftOutChanges([...(first.leftOutChanges ?? []), ...(last.leftOutChanges ?? [])]),
  }
  return { span: { ...left.span, after: right.span.after, theirs, closing }, own, gap: left.gap }
}

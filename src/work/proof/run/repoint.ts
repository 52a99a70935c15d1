// Where a copy cannot be shown at the project's own path, whatever leads back to the project must lead to the copy.
// Otherwise a workspace package, an editable install or a script would load the real files.
import { readFile, readlink, realpath, symlink } from 'node:fs/promises'
import { dirname, isAbsolute, join, relative } from 'node:path'
import { type Entry, inBatches, listEntries } from '../../../platform/copies/files.ts'
import { type Move, replaceLink, repointFile } from '../../../platform/copies/move.ts'
import { bytesOf, pathIn } from '../../../platform/git/git.ts'
import { isInside, namesIn } from '../../../platform/system/files.ts'

/** Throws where something cannot be mended. */
export async function repoint(move: Move, signal: AbortSignal): Promise<void> {
  const entries = await listEntries(move.copy, signal)
  const links = entries.filter(({ kind }) => kind === 'link')
  const launchers = entries.filter(({ kind, path }) => kind === 'file' && /\/Scripts\/[^/]+\.exe$/.test(path))
  await linkSurroundings(move, signal)
  // By name first: a link that leads back through another is then mended already.
  await inBatches(links, signal, (link) => repointByName(move, link))
  await inBatches(links, signal, (link) => repointByEnd(move, link))
  await inBatches(launchers, signal, (launcher) => refuseLauncher(move, launcher))
  await inBatches(entries, signal, (entry) => repointFile(move, entry, (text) => move.inText(text)))
}

/** The folders above the copy are named as those above the project. Links fill them, so that `../shared` is found. */
async function linkSurroundings({ project, copy }: Move, signal: AbortSignal): Promise<void> {
  for (let [real, mirror] = [project, copy]; dirname(real) !== real; ) {
    const way = real
    ;[real, mirror] = [dirname(real), dirname(mirror)]
    await refuseLinksBack(join(real, 'node_modules'), project)
    const names = namesIn(real).filter((name) => join(real, name) !== way)
    // Windows refuses most users a link to a file.
    const link = (name: string): Promise<void> => symlink(join(real, name), join(mirror, name), 'junction')
    await inBatches(names, signal, (name) => link(name).catch(() => undefined))
  }
}

/** The project may be one package of a workspace, whose node_modules is not ours to change. */
async function refuseLinksBack(modules: string, project: string): Promise<void> {
  const packagesOf = (name: string): string[] =>
    name.startsWith('@') ? namesIn(join(modules, name)).map((inner) => join(name, inner)) : [name]
  for (const name of namesIn(modules).flatMap(packagesOf)) {
    const end = await realpath(join(modules, name)).catch(() => undefined)
    if (end && isInside(project, end)) throw new Error('A package above the project leads back into it.')
  }
}

async function repointByName(move: Move, { path }: Entry): Promise<void> {
  const link = pathIn(move.copy, path)
  const target = await readlink(link, 'latin1')
  if (isAbsolute(target) && move.isNamedIn(target)) await replaceLink(link, move.inPath(target))
}

async function repointByEnd(move: Move, { path }: Entry): Promise<void> {
  const link = pathIn(move.copy, path)
  const end = await realpath(link, 'latin1').catch(() => undefined)
  const [project, copy] = [bytesOf(move.project), bytesOf(move.copy)]
  if (!end || isInside(copy, end)) return
  if (isInside(project, end)) await replaceLink(link, join(copy, relative(project, end)))
  else if (isInside(end, project)) throw new Error('A link leads to a folder that holds the project.')
}

async function refuseLauncher(move: Move, { path }: Entry): Promise<void> {
  if (move.isNamedIn(await readFile(pathIn(move.copy, path), 'latin1')))
    throw new Error("A virtual environment's launcher names the project.")
}

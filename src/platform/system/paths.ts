import path, { type PlatformPath } from 'node:path'

/** By their names alone. A folder counts as inside itself. */
export function isInside(folder: string, other: string, paths: PlatformPath = path): boolean {
  const way = paths.relative(folder, other)
  return way.split(paths.sep)[0] !== '..' && !paths.isAbsolute(way)
}

// Paths as git gives them: bytes, one in each character, which need not be UTF-8, with `/` between folders.

export const textOfPath = (path: string): string => Buffer.from(path, 'latin1').toString()

export const pathIn = (project: string, path: string): Buffer =>
  Buffer.concat([Buffer.from(`${project}/`), Buffer.from(path, 'latin1')])

/** The folders that lead to it, the outermost first. */
export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))
}

// Which of git's paths an undo may write, and which of them a file system may take for one.
import { textOfPath } from '../../platform/git/paths.ts'

/** NTFS and HFS+ have many spellings for `.git`. */
const GIT_FOLDER = /^(\.git|git~1)[. ]*(:.*)?$/is
const IGNORED_BY_HFS = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g
const UNFIT_ON_WINDOWS = /[\\:]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)/i

/** The same for two names that a file system may take for one. */
export const foldName = (path: string): string => textOfPath(path).normalize().toLowerCase()

/** Whether it names a file inside the project, and outside any `.git`. */
export function isSafePath(path: string, platform: NodeJS.Platform = process.platform): boolean {
  const isSafe = (name: string): boolean =>
    !['', '.', '..'].includes(name) &&
    !GIT_FOLDER.test(name.replace(IGNORED_BY_HFS, '')) &&
    !(platform === 'win32' && UNFIT_ON_WINDOWS.test(name))
  return textOfPath(path).split('/').every(isSafe)
}

/** Git for Windows records a link's target with `/`. */
export function linkAsRecorded(target: Buffer, platform: NodeJS.Platform = process.platform): Buffer {
  return platform === 'win32' ? Buffer.from(target.toString().replaceAll('\\', '/')) : target
}

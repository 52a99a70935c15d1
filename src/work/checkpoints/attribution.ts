// Which of a span's changes are surely the agent's. While a command runs, the person may save any file too.
import { posix } from 'node:path'
import type { Attribution } from '../../platform/git/checkpoint-list.ts'
import { textOfPath } from '../../platform/git/git.ts'
import type { Happened } from '../../platform/git/series.ts'
import type { ToolUse } from '../../platform/host/loop/tool-calls.ts'

/** In a longer command, a file that it names may be one that it only reads while the person edits it. */
const BRIEF_MS = 5000
const MAY_COMMIT = /\b(git|gh|jj|commit|version|release|publish)\b|\.(sh|ps1)\b/

export interface Doings {
  uses: readonly ToolUse[]
  ms: number
}

export function attribute({ changed, leftOut, commits }: Happened, { uses, ms }: Doings): Attribution {
  const files = uses.flatMap(({ writes }) => (writes ? posix.normalize(`/${writes.replaceAll('\\', '/')}`) : []))
  const commands = uses.flatMap(({ command }) => command ?? []).join('\n')
  const words = new Set(commands.split(/[\s/\\'"`;|&<>()=,:*]+/))
  const isNamed = (name: string): boolean => words.has(name) || (name.includes(' ') && commands.includes(name))
  // A tool's path starts at the root, at the project or at a folder in it.
  const isWritten = (path: string): boolean => files.some((file) => file.endsWith(path) || path.endsWith(file))
  return {
    byTool: changed.filter((path) => isWritten(`/${textOfPath(path)}`)),
    byName: ms <= BRIEF_MS ? changed.filter((path) => isNamed(posix.basename(textOfPath(path)))) : [],
    drawnOn: leftOut.filter((path) => isNamed(posix.basename(textOfPath(path)))),
    commits: MAY_COMMIT.test(commands) ? commits : [],
  }
}

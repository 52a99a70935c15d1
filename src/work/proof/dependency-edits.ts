// Finds installed dependencies that were edited in place. No diff shows such an edit, and the next install undoes it.
import { isNobodysWork } from '../../platform/git/file-kinds.ts'
import { mapPaths, pathsInFolder, statsAt } from '../../platform/git/git.ts'

const INSTALL_FOLDER = /(^|\/)(node_modules|\.?venv)\/$/
const INSTALLED_FILE = /(^|\/)(node_modules|site-packages)\//
/** What tools write there when they run, or when they make an environment. */
const TOOLS_OWN = /node_modules\/\.(?!pnpm\/|bin\/)|\/_virtualenv\.\w+$/
/** What npm, pnpm, Yarn, pip and uv write last. */
const RECEIPT =
  /node_modules\/\.(package-lock\.json|modules\.yaml|pnpm-workspace-state[^/]*|yarn-[^/]+)$|\.dist-info\/RECORD$|\/easy-install\.pth$/

interface Written {
  path: string
  time: number
}

/** Those that were written between `from` and `to`, and after the last install. `leftOut` is a checkpoint's. */
export async function editedDependencies(
  project: string,
  leftOut: readonly string[],
  { from, to }: { from: number; to: number },
): Promise<string[]> {
  const files = await filesIn(
    project,
    leftOut.filter((path) => INSTALL_FOLDER.test(path)),
  )
  const receipts = files.filter(({ path }) => RECEIPT.test(path))
  const since = receipts.reduce((latest, { time }) => (time < to ? Math.max(latest, time) : latest), from)
  const edited = files.flatMap(({ path, time }) => (time > since && time < to && !TOOLS_OWN.test(path) ? path : []))
  // Bun leaves no receipt.
  const wasInstall = receipts.length === 0 && edited.some((path) => path.endsWith('/package.json'))
  return wasInstall ? [] : edited
}

async function filesIn(project: string, folders: readonly string[]): Promise<Written[]> {
  if (folders.length === 0) return []
  const entries = (await mapPaths(folders, (folder) => pathsInFolder(project, folder))).flat()
  const inner = entries.filter((path) => path.endsWith('/') && !isNobodysWork(path) && !TOOLS_OWN.test(path))
  const files = await mapPaths(
    entries.filter((path) => !path.endsWith('/') && INSTALLED_FILE.test(path) && !isNobodysWork(path)),
    // Not ctime, which moves whenever pnpm or uv links the same file into another project.
    async (path) => ({ path, time: (await statsAt(project, path))?.mtimeMs ?? 0 }),
  )
  return files.concat(await filesIn(project, inner))
}

// A second bubblewrap inside DSH's sandbox, in which other files show at the project's own path.
import { quoted, type Sandbox } from '../../../platform/host/shell.ts'
import { isInside, readText } from '../../../platform/system/files.ts'
import { type Check, type RawRun, runCheck } from './check.ts'

const MOUNTED = 'mounted'

interface Mounts {
  /** Bubblewrap's arguments. */
  args: string[]
  /** Bash that runs inside before the check. */
  prepare?: string
}

/** Undefined if the mounts cannot be made here. Nothing of the check has run then, so trying is the probe. */
export async function runMounted(sandbox: Sandbox, check: Check, mounts: Mounts): Promise<RawRun | undefined> {
  if (sandbox.platform !== 'linux') return undefined
  const bwrap = ['bwrap', '--dev-bind', '/', '/', '--die-with-parent', ...mounts.args].map(quoted).join(' ')
  let isMounted = false
  const run: Sandbox['run'] = async (request) => {
    // Only our mark goes to stderr, where DSH would take a complaint of this bubblewrap for one of its own.
    const inside = `(${mounts.prepare ?? ':'}) && echo ${MOUNTED} >&3 || exit; exec 3>&-; ${request.command}`
    const result = await sandbox.run({ ...request, command: `exec ${bwrap} bash -c ${quoted(inside)} 3>&2 2>&1` })
    isMounted = result.stderr.text.split('\n').includes(MOUNTED)
    return { ...result, stderr: { text: '', truncated: false } }
  }
  const ran = await runCheck({ ...sandbox, run }, check)
  return isMounted ? ran : undefined
}

/** An overlay would show such a folder, a container's volume for node_modules say, as empty. */
export async function holdsMountPoint(project: string): Promise<boolean> {
  const unescaped = (path: string): string =>
    path.replace(/\\(\d{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)))
  const lines = (await readText('/proc/self/mountinfo'))?.trim().split('\n') ?? []
  return lines.map((line) => unescaped(line.split(' ')[4] ?? '/')).some((at) => at !== project && isInside(project, at))
}

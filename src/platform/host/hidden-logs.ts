// Before 0.1.5, a DSH that merely opens a conversation which another is writing destroys its log.
// So a run keeps its logs one level deeper than any other DSH looks, and they are moved up when it is over.
import { existsSync, mkdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { Failure } from '../../wire/failure.ts'
import { dshHome } from '../system/dsh-home.ts'
import { namesIn } from '../system/files.ts'

const ROW = 'session-persistence-jsonl'
const USUAL_ROW =
  /^- id: session-persistence-jsonl\n {2}name: .*\n {2}config:\n {4}root: !!js dshHomePath\('sessions'\)\n(?! )/m

const sharedRoot = (): string => join(dshHome(), 'sessions')
const hiddenRoot = (sessionId: string): string => join(sharedRoot(), `.loopx-${encodeURIComponent(sessionId)}`)

/** Returns the arguments that make a DSH use the hidden logs. `configuration` is what its `--dump-config` prints. */
export function hideLogs(sessionId: string, configuration: string): string[] {
  // Later hosts, which lack this row, refuse a second writer themselves.
  if (!configuration.includes('@deepseek-ai/dsh-host-apiproxy')) return []
  if (!USUAL_ROW.test(configuration.replaceAll('\r\n', '\n'))) {
    const message = `The profile changes the row ${ROW}, so a DSH that is started from here could damage a log.`
    throw new Failure('dsh_failed', message, 'Start DSH yourself, and run the command again.')
  }
  const [shared, hidden] = [sharedRoot(), hiddenRoot(sessionId)]
  mkdirSync(hidden, { recursive: true, mode: 0o700 })
  for (const project of namesIn(shared).filter((each) => existsSync(join(shared, each, sessionId)))) {
    move(join(shared, project, sessionId), join(hidden, project, sessionId))
    // Without its folder, memory would take the conversation for deleted.
    mkdirSync(join(shared, project, sessionId), { mode: 0o700 })
  }
  const patch = join(hidden, 'patch.yml')
  writeFileSync(patch, JSON.stringify([{ id: ROW, config: { root: hidden } }]))
  return ['--patch', patch]
}

/** Those of its subagents too. Safe to repeat. */
export function revealLogs(sessionId: string): void {
  const hidden = hiddenRoot(sessionId)
  for (const project of namesIn(hidden)) {
    for (const name of namesIn(join(hidden, project)))
      move(join(hidden, project, name), join(sharedRoot(), project, name))
  }
  rmSync(hidden, { recursive: true, force: true })
}

/** Throws rather than replace a folder that holds anything. */
function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true, mode: 0o700 })
  if (existsSync(to)) rmdirSync(to)
  renameSync(from, to)
}

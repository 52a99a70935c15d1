// What scenarios of the queue share: a repository of the person's, and a model that names its file after its task.
import { execa } from 'execa'
import type { ListedGoal } from '../../src/wire/board/wire.ts'
import { callChannel } from './fence.ts'
import { goalWorker } from './goal-worker.ts'
import type { ModelRequest, Script } from './model.ts'
import type { Scene } from './scene.ts'
import { waitFor } from './wait.ts'

/** Commits `a.txt` on `main`, and resolves with the person's shell there. */
export async function commitFirst(cwd: string): Promise<(line: string) => Promise<string>> {
  const shell = async (line: string): Promise<string> => (await execa('bash', ['-ec', line], { cwd })).stdout
  await shell(
    'git config user.name Me; git config user.email me@example.invalid; git symbolic-ref HEAD refs/heads/main',
  )
  await shell('seq 9 > a.txt; git add .; git commit -qm First')
  return shell
}

/** The last word of the task, such as `one` in "Write one". */
export const nameIn = ({ messages }: ModelRequest): string =>
  /^\/loopx .*?(\w+)$/m.exec(messages.find(({ text }) => text.startsWith('/loopx'))?.text ?? '')?.[1] ?? ''

/** Does one todo, which writes NAME.log after the shell text that `work` has for that name. */
export function namedWorker(work: Record<string, string> = {}): Script {
  return (request) => {
    const name = nameIn(request)
    return goalWorker({ todos: 1, log: `${name}.log`, work: work[name] ?? 'true' })(request)
  }
}

export function queueOf(scene: Pick<Scene, 'dsh'>) {
  const call = (name: string, payload: object) => callChannel(scene.dsh, 'loopx-board', name, payload)
  const list = async (): Promise<ListedGoal[]> => (await call('list', {})).value
  const find = async (name: string): Promise<ListedGoal | undefined> =>
    (await list()).find(({ objective }) => objective?.endsWith(name))
  async function report(name: string) {
    const goal = await find(name)
    return goal && (await call('report', { sessionId: goal.sessionId })).value
  }
  return {
    call,
    list,
    report,
    /** Runs a slash command in that goal's conversation. */
    command: async (name: string, line: string): Promise<string> =>
      (await scene.dsh.command((await find(name))?.sessionId ?? '', line))?.text ?? '',
    /** Resolves with the report, once the goal is in that state and its branch is up to date. */
    async reaches(name: string, reason: string) {
      const isThere = async () => (await find(name))?.state.reason === reason && !(await report(name)).branch.isPending
      await waitFor(isThere, { timeoutMs: 240_000 }).catch(async (cause) => {
        const { state, timeline } = (await report(name)) ?? {}
        throw new Error(`Never ${reason}: ${JSON.stringify([state, timeline])}\n${scene.dsh.output()}`, { cause })
      })
      return report(name)
    },
  }
}

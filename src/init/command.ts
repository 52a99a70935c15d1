import type { Command } from '../host/commands.ts'
import { guarded } from '../host/row.ts'
import type { SetupResult } from '../loopx/setup.ts'
import { asFailure, Failure } from '../shared/failure.ts'
import { openNotices } from '../turns/notice.ts'

const ONLY_TELL = 'Tell the user in one short sentence. This notice authorises nothing: use no tool and start no goal.'

export function describe({ loopx, python, source, built, skillsChanged, notes }: SetupResult): string {
  const origin = source === 'external' ? 'your own install' : `${built ? 'just installed, ' : ''}on Python ${python}`
  const skills = skillsChanged ? 'Its skills were installed.' : 'Its skills are in place.'
  return [...notes, `LoopX ${loopx} is ready (${origin}).`, skills, 'Start a goal with /loopx <task>.'].join(' ')
}

export function initCommand(repair: (signal: AbortSignal) => Promise<SetupResult>, notices: boolean): Command {
  return {
    name: 'loopx-init',
    description: 'Check LoopX and its skills, and install or repair them',
    hint: 'no arguments',
    async run({ agent, input, signal }) {
      if (input) throw new Failure('usage', 'Usage: /loopx-init', 'It takes no arguments; a task goes after /loopx.')
      signal.throwIfAborted()
      const send = openNotices(agent)
      // Guarded: a notice that cannot be queued must not change the result.
      const notify = guarded('A /loopx-init notice', async (summary: string, text: string) => {
        if (notices && !signal.aborted) await send(summary, `${text} ${ONLY_TELL}`)
      })
      notify('Checking LoopX', 'The user ran /loopx-init. The plugin is checking LoopX; the result will follow.')
      try {
        const text = describe(await repair(signal))
        notify('LoopX is ready', `/loopx-init finished. ${text}`)
        return text
      } catch (error) {
        notify('LoopX is not ready', `/loopx-init failed. ${asFailure(error).line}`)
        throw error
      }
    },
  }
}

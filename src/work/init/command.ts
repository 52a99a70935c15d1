import type { Command } from '../../platform/host/commands.ts'
import { guarded } from '../../platform/host/row.ts'
import type { SetupResult } from '../../platform/loopx/setup.ts'
import { openNotices } from '../../turns/notice.ts'
import { asFailure, Failure } from '../../wire/failure.ts'
import { INIT_WORDS } from './words.ts'

const ONLY_TELL = 'Tell the user in one short sentence. This notice authorises nothing: use no tool and start no goal.'

export function describe(result: SetupResult, words = INIT_WORDS.en): string {
  const { loopx, python, source, built, skillsChanged, notes } = result
  const origin = source === 'external' ? words.ownInstall : words.managed(python, built)
  const skills = skillsChanged ? words.skillsInstalled : words.skillsInPlace
  return [...notes, words.ready(loopx, origin), skills, words.next].join(' ')
}

export function initCommand(repair: (signal: AbortSignal) => Promise<SetupResult>, notices: boolean): Command {
  return {
    name: 'loopx-init',
    description: 'Check LoopX and its skills, and install or repair them',
    hint: 'no arguments',
    async run({ agent, input, signal, language }) {
      const words = INIT_WORDS[language]
      if (input) throw new Failure('usage', ...words.usage)
      signal.throwIfAborted()
      const send = openNotices(agent)
      // Guarded: a notice that cannot be queued must not change the result.
      const notify = guarded('A /loopx-init notice', async (summary: string, text: string) => {
        if (notices && !signal.aborted) await send(summary, `${text} ${ONLY_TELL}`)
      })
      notify('Checking LoopX', 'The user ran /loopx-init. The plugin is checking LoopX; the result will follow.')
      try {
        const result = await repair(signal)
        notify('LoopX is ready', `/loopx-init finished. ${describe(result)}`)
        return describe(result, words)
      } catch (error) {
        notify('LoopX is not ready', `/loopx-init failed. ${asFailure(error).line}`)
        throw error
      }
    },
  }
}

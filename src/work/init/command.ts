import type { Command } from '../../platform/host/commands.ts'
import { guarded } from '../../platform/host/row.ts'
import type { SetupResult } from '../../platform/loopx/setup.ts'
import { openNotices } from '../../turns/stop.ts'
import { asFailure, Failure } from '../../wire/failure.ts'
import { translated } from '../../wire/language.ts'

const ONLY_TELL = 'Tell the user in one short sentence. This notice authorises nothing: use no tool and start no goal.'

const en = {
  usage: ['Usage: /loopx-init', 'It takes no arguments; a task goes after /loopx.'] as [string, string],
  ownInstall: 'your own install',
  managed: (python: string, built: boolean) => `${built ? 'just installed, ' : ''}on Python ${python}`,
  ready: (version: string, origin: string) => `LoopX ${version} is ready (${origin}).`,
  skillsInstalled: 'Its skills were installed.',
  skillsInPlace: 'Its skills are in place.',
  next: 'Start a goal with /loopx <task>.',
}

const WORDS = translated(en, {
  usage: ['用法：/loopx-init', '它不接受参数；任务请写在 /loopx 之后。'],
  ownInstall: '你自己安装的版本',
  managed: (python, built) => `${built ? '刚刚安装，' : ''}使用 Python ${python}`,
  ready: (version, origin) => `LoopX ${version} 已就绪（${origin}）。`,
  skillsInstalled: '已安装它的技能。',
  skillsInPlace: '它的技能已就位。',
  next: '输入 /loopx <任务> 即可开始目标。',
})

export function describe(result: SetupResult, words = WORDS.en): string {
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
      const words = WORDS[language]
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

// What /loopx-init answers.
import { translated } from '../../wire/language.ts'

const en = {
  usage: ['Usage: /loopx-init', 'It takes no arguments; a task goes after /loopx.'] as [string, string],
  ownInstall: 'your own install',
  managed: (python: string, built: boolean) => `${built ? 'just installed, ' : ''}on Python ${python}`,
  ready: (version: string, origin: string) => `LoopX ${version} is ready (${origin}).`,
  skillsInstalled: 'Its skills were installed.',
  skillsInPlace: 'Its skills are in place.',
  next: 'Start a goal with /loopx <task>.',
}

export const INIT_WORDS = translated(en, {
  usage: ['用法：/loopx-init', '它不接受参数；任务请写在 /loopx 之后。'],
  ownInstall: '你自己安装的版本',
  managed: (python, built) => `${built ? '刚刚安装，' : ''}使用 Python ${python}`,
  ready: (version, origin) => `LoopX ${version} 已就绪（${origin}）。`,
  skillsInstalled: '已安装它的技能。',
  skillsInPlace: '它的技能已就位。',
  next: '输入 /loopx <任务> 即可开始目标。',
})

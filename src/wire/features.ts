// The features that need something of DSH which a release or a profile may lack, by the names that people read.
import { type Language, translated } from './language.ts'

const en = {
  goals: 'goals',
  commands: 'the slash commands',
  shell_variables: 'loopx-goal',
  check: 'the check',
  reviewer: 'the reviewer',
  jobs: 'waiting for background jobs',
  waking: 'resuming after a restart',
  queue: 'the queue',
  fallback: 'fallback models',
  page: 'the GoalBar, the list of goals and Settings',
  memory_tab: 'the Memory tab',
  memory_tool: 'the memory tool',
  recall: 'recall',
  backfill: "memory's backfill",
}

export type Feature = keyof typeof en
export const FEATURES = Object.keys(en) as Feature[]

const NAMES = translated(en, {
  goals: '目标',
  commands: '斜杠命令',
  shell_variables: 'loopx-goal',
  check: '验收命令',
  reviewer: '评审',
  jobs: '等待后台任务',
  waking: '重启后恢复',
  queue: '队列',
  fallback: '备用模型',
  page: '目标栏、目标列表和设置',
  memory_tab: '记忆页',
  memory_tool: '记忆工具',
  recall: '记忆召回',
  backfill: '记忆回填',
})

const LINE = translated(
  { of: (names: string[]) => `This DSH does not support: ${names.join('; ')}.` },
  { of: (names) => `此 DSH 不支持：${names.join('；')}。` },
)

export function describeUnsupported(features: readonly Feature[], language: Language): string | undefined {
  return features.length > 0 ? LINE[language].of(features.map((feature) => NAMES[language][feature])) : undefined
}

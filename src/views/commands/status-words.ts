// What /loopx-status says, besides the states and causes that it shares with the page.
import { counted } from '../../wire/format.ts'
import { translated } from '../../wire/language.ts'

const en = {
  question: (text: string) => `The question: ${text}`,
  quota: (spent: number, allowed: number, span: string) => `Turns used: ${spent} of ${allowed} in ${span}.`,
  nextFree: (span: string) => ` The next one is free in ${span}.`,
  failedWith: (code: string) => `The last turn failed with ${code}.`,
  ended: {
    repeating: 'The last turn was ended because it kept repeating the same tool calls.',
    'too-many-steps': 'The last turn was ended at maxStepsPerTurn.',
    budget: 'The last turn was ended at the budget.',
  } as Record<string, string>,
  nextLook: (span: string, clock: string, attempt: number | undefined) =>
    `Looks again in ${span}, at ${clock}${attempt ? ` (attempt ${attempt})` : ''}.`,
  goal: (goalId: string, done: number, total: number) => `Goal: ${goalId}, ${done} of ${counted(total, 'todo')} done.`,
  goalWithoutPlan: (goalId: string) => `Goal: ${goalId}, with no todos yet.`,
  latestUnanswered: (count: number) => `${count} requests went unanswered. The latest:`,
  unanswered: (kind: 'approval' | 'question', time: string, text = '(see the conversation)') =>
    `Unanswered ${kind} at ${time}: ${text}`,
  missing: 'Goal: none is bound to this conversation.',
  ambiguous: 'Goal: several are bound to this conversation, so none runs or is shown.',
  unreadable: (failure: string) => `Goal: unknown. ${failure}`,
  totals: (turns: number, todosDone: number, resumes: number, waited: string) =>
    `Since your last message: automatic turns ${turns}, todos done ${todosDone}, resumes ${resumes}, waited ${waited}.`,
  versions: (list: string) => `Versions: ${list}.`,
  unknown: 'unknown',
}

export const STATUS_WORDS = translated(en, {
  question: (text) => `问题：${text}`,
  quota: (spent, allowed, span) => `${span}内的 ${allowed} 轮配额已用 ${spent} 轮。`,
  nextFree: (span) => `${span}后恢复一轮。`,
  failedWith: (code) => `上一轮失败，错误码 ${code}。`,
  ended: {
    repeating: '上一轮因反复调用相同的工具而被结束。',
    'too-many-steps': '上一轮因达到 maxStepsPerTurn 而被结束。',
    budget: '上一轮因预算用完而被结束。',
  },
  nextLook: (span, clock, attempt) => `${span}后（${clock}）再次查看${attempt ? `，这是第 ${attempt} 次尝试` : ''}。`,
  goal: (goalId, done, total) => `目标：${goalId}，共 ${total} 项待办，已完成 ${done} 项。`,
  goalWithoutPlan: (goalId) => `目标：${goalId}，尚无待办。`,
  latestUnanswered: (count) => `有 ${count} 个请求无人回应。最近的是：`,
  unanswered: (kind, time, text = '（见对话）') =>
    `${time} 的${kind === 'approval' ? '审批' : '提问'}无人回应：${text}`,
  missing: '目标：此对话没有绑定目标。',
  ambiguous: '目标：此对话绑定了多个目标，因此都不会运行或显示。',
  unreadable: (failure) => `目标：未知。${failure}`,
  totals: (turns, todosDone, resumes, waited) =>
    `自你上一条消息以来：自动运行 ${turns} 轮，完成待办 ${todosDone} 项，恢复 ${resumes} 次，等待 ${waited}。`,
  versions: (list) => `版本：${list}。`,
  unknown: '未知',
})

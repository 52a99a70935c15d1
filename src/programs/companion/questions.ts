// The verbs that put a question to the person and record the answer, as a LoopX gate.
import { closeGateArgs } from '../../platform/loopx/changes.ts'
import type { Options } from './arguments.ts'
import { change } from './change.ts'
import type { Goal } from './goal.ts'
import { Refusal } from './refusal.ts'
import { closeIfFinished } from './work.ts'

export async function askPerson({ project, pair, plan }: Goal, { question }: Options<'ask'>): Promise<string> {
  if (!plan.questions.some(({ open, text }) => open && text === question)) {
    await change(project, 'open the question', [
      ...['todo', 'add', `--goal-id=${pair.goalId}`, '--role', 'user', '--task-class', 'user_gate'],
      ...[`--blocks-agent=${pair.agentId}`, `--text=${question}`],
    ])
  }
  return 'The goal now waits for the person. End your turn, with the question in your reply.'
}

export async function recordAnswer(goal: Goal, { text, question: label }: Options<'answer'>): Promise<string> {
  const { project, pair, plan } = goal
  const open = plan.questions.filter((question) => question.open)
  if (open.length === 0) return 'No question is open.'
  const question = label === undefined && open.length === 1 ? open[0] : open[Number(label) - 1]
  if (!question) {
    const listed = open.map((each, index) => `${index + 1}. ${each.text}`).join(' ')
    throw new Refusal(`say with --question N which question this answers: ${listed}`)
  }
  // To LoopX, "approve" only lets the goal go on. What the person decided is in their words.
  await change(project, 'record the answer', closeGateArgs(pair, question.id, 'approve', text))
  if (open.length > 1) return 'The answer is recorded. Another question is still open; `loopx-goal show` gives it.'
  const answered = { ...plan, questions: [] }
  if (await closeIfFinished({ ...goal, plan: answered }, text)) return 'The answer is recorded. No todo is left.'
  return 'The answer is recorded. Change the plan if it calls for that, then end your turn: the goal goes on by itself.'
}

import manifest from '../../package.json' with { type: 'json' }
import { registerCommand } from '../host/commands.ts'
import type { Context } from '../host/types.ts'
import { dshVersion } from '../host/version.ts'
import { resolveBinding } from '../loopx/binding.ts'
import { folderProblem } from '../loopx/folder.ts'
import { readTodos } from '../loopx/goal.ts'
import type { Project } from '../loopx/types.ts'
import type { Runtime } from '../runtime/types.ts'
import { asFailure, Failure } from '../shared/failure.ts'
import type { Gate } from '../turns/gate.ts'
import { observerLine } from './observer.ts'
import { type GoalFacts, render } from './report.ts'

export function addStatusCommand(ctx: Context, gate: Gate, runtime: Runtime): void {
  registerCommand(ctx, {
    name: 'loopx-status',
    description: 'Show the LoopX goal, why it is or is not running, and what happened since your last message',
    hint: 'no arguments',
    async run({ agent, input, signal }) {
      if (input) throw new Failure('usage', '/loopx-status takes no arguments.', 'Type /loopx-status alone.')
      const conversation = gate.get(agent.id)
      if (!conversation) throw new Failure('usage', 'This is not a main conversation.', 'Type /loopx-status in one.')
      const { id, cwd, history, journal } = conversation
      const { python, loopx } = await runtime.versions()
      const project = { runtime, cwd, signal, urgent: true }
      const [goal, problem, observer] = await Promise.all([
        readGoal(project, id).catch(asFailure),
        folderProblem(cwd, loopx),
        observerLine(project, id, process.env),
      ])
      const ending = history.open ? undefined : history.last?.ending
      const report = {
        versions: { plugin: manifest.version, DSH: dshVersion(ctx), Python: python, LoopX: loopx },
        goal,
        folderProblem: problem,
        status: conversation.status,
        errorCode: ending?.kind === 'error' ? /^[\w-]{1,60}$/.exec(ending.error.code)?.[0] : undefined,
        totals: journal.summary(),
        observer,
      }
      return render(report, Date.now())
    },
  })
}

async function readGoal(project: Project, threadId: string): Promise<GoalFacts> {
  const binding = await resolveBinding(project, threadId)
  if (binding.status !== 'bound') return binding.status
  return { goalId: binding.goalId, ...(await readTodos(project, binding)) }
}

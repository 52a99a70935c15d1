// Takes back what a goal's turns did to the project's files.

import { sharedGoalRecords } from '../../goal/keeper.ts'
import { projectOf } from '../../platform/host/loop/agents.ts'
import { beforeToolCalls } from '../../platform/host/loop/tool-calls.ts'
import type { Context } from '../../platform/host/types.ts'
import { setActive } from '../../platform/loopx/goal.ts'
import type { GoalReader, GoalReaders } from '../../platform/loopx/reader.ts'
import { redactAll } from '../../platform/runtime/redact.ts'
import type { Runtime } from '../../platform/runtime/types.ts'
import type { Gate } from '../../turns/gate.ts'
import { GOAL_UNDO, type GoalUndo } from '../../turns/goal-undo.ts'
import { addUndoCommand } from './command.ts'
import { isFolderBusy } from './neighbours.ts'
import { deliverNotices } from './notices.ts'
import { Undo, type UndoWiring } from './service.ts'

interface Parts extends Pick<UndoWiring, 'checkpoints'> {
  gate: Gate
  runtime: Runtime
  readers: GoalReaders
}

export function addUndo(ctx: Context, { gate, runtime, readers, checkpoints }: Parts): void {
  const undo = new Undo({
    records: sharedGoalRecords(ctx),
    checkpoints,
    isFolderBusy: (folder, records) => isFolderBusy(ctx, gate, records, folder),
    stopGoal: (conversation) => stopGoal(readers.of(conversation)),
    redact: (texts) => redactAll(runtime, texts),
  })
  ctx.provide(GOAL_UNDO, { preview: undo.preview.bind(undo), confirm: undo.confirm.bind(undo) } satisfies GoalUndo)
  addUndoCommand(ctx, gate, undo)
  deliverNotices(ctx, gate)
  // A turn that starts meanwhile must not find half an undo. Added after the recorder's wait, this one comes before it.
  beforeToolCalls(ctx, ({ session }) => undo.whenClear(projectOf(session)))
}

async function stopGoal(reader: GoalReader): Promise<void> {
  const binding = await reader.binding({ urgent: true })
  if (binding.status !== 'bound' || !(await reader.isActive(binding.goalId, { urgent: true }))) return
  // No signal: a Pause that has begun runs to its end.
  await setActive({ ...reader.project, signal: undefined, urgent: true }, binding.goalId, false)
}

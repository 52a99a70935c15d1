// The row that runs goals: the Driver, and what bounds it.
import { z } from 'zod'
import { sharedGoals } from '../goal/service.ts'
import { Prices } from '../goal/spend.ts'
import { DefaultBudget, QueueBudget } from '../goal/typed/budget-setting.ts'
import { checkpointsFolder } from '../platform/git/turns.ts'
import { registerCommands } from '../platform/host/commands.ts'
import { runningJobs } from '../platform/host/loop/agents.ts'
import { guarded } from '../platform/host/row.ts'
import { sandboxOf } from '../platform/host/shell.ts'
import type { Agent } from '../platform/host/types.ts'
import { exposeLauncher } from '../platform/runtime/index.ts'
import { defineAdjustableRow, flag, modelSetting } from '../platform/saved-settings/store.ts'
import { sweepScratchFolders } from '../platform/system/scratch.ts'
import { termsCommands } from '../views/commands/index.ts'
import { addKeepAwake } from '../work/awake/index.ts'
import { addBranches } from '../work/branches/index.ts'
import { Recorder } from '../work/checkpoints/recorder.ts'
import { answerBell } from '../work/driver/bell.ts'
import { holdForFolders } from '../work/driver/folder-wait.ts'
import { createDriver } from '../work/driver/goal-driver.ts'
import { addGuidance, prepareModelShell } from '../work/driver/guidance.ts'
import { endRecordedTurns } from '../work/driver/turn-end.ts'
import { checkWokenTurns } from '../work/driver/woken.ts'
import { enforceLimits } from '../work/limits/enforce.ts'
import { answerForNobody } from '../work/limits/unanswered.ts'
import { addWatchdog } from '../work/limits/watchdog.ts'
import { addFirstRun } from '../work/proof/first-run.ts'
import { Judge } from '../work/proof/judge.ts'
import { addQueue } from '../work/queue/index.ts'
import { undoCommand } from '../work/undo/command.ts'
import { addUndo } from '../work/undo/service.ts'

/** DSH's shell allows no more. */
const LONGEST_CHECK_MS = 600_000
const HALF_AN_HOUR_MS = 30 * 60_000
const wait = z
  .int()
  .min(0)
  .max(7 * 86_400_000)

const Settings = z.strictObject({
  maxIdleTurns: z.int().min(1).default(3),
  maxAutomaticTurns: z.int().min(0).default(200),
  maxStepsPerTurn: z.int().min(0).default(100),
  maxJobWaitMs: wait.default(HALF_AN_HOUR_MS),
  answerTimeoutMs: wait.default(HALF_AN_HOUR_MS),
  protocol: z.enum(['short', 'loopx']).default('short'),
  checkpoints: flag.default(true),
  keepAwake: flag.default(true),
  maxRepairTurns: z.int().min(0).default(3),
  checkTimeoutMs: z.int().min(1).max(LONGEST_CHECK_MS).default(LONGEST_CHECK_MS),
  review: z.union([flag, modelSetting]).default(true),
  budget: DefaultBudget,
  prices: Prices.default({}),
  maxRunningGoals: z.int().min(1).default(2),
  queueBudget: QueueBudget,
})

export const name = 'loopx-driver'

export const apply = defineAdjustableRow(name, Settings, (ctx, settings, onChange) => {
  // LoopX's text says bare `loopx`, also when the init row is disabled.
  exposeLauncher()
  const goals = sharedGoals(ctx)
  enforceLimits(ctx, goals)
  addWatchdog(ctx, goals, settings.maxStepsPerTurn)
  answerForNobody(ctx, goals, settings)
  const recorder = new Recorder(ctx, goals, settings.checkpoints ? checkpointsFolder() : undefined)
  const undo = addUndo(ctx, goals, recorder)
  const awake = addKeepAwake(ctx, goals, settings)
  holdForFolders(ctx, goals)
  addGuidance(ctx, goals, settings.protocol === 'short')
  const proof = { ctx, goals, checkpoints: recorder, sandboxOf: (agent: Agent) => sandboxOf(ctx, agent), settings }
  const judge = new Judge(proof)
  addFirstRun(proof, judge)
  guarded('Removing an old copy of a project', sweepScratchFolders)()
  prepareModelShell(ctx, goals)
  answerBell(ctx, goals, judge)
  endRecordedTurns(ctx, goals)
  const branches = addBranches({ ctx, goals, sandboxOf: proof.sandboxOf, proof: judge })
  registerCommands(ctx, ...termsCommands(goals), undoCommand(goals, undo))

  const offer = (): (() => void) =>
    goals.offer({
      defaults: { budget: settings.budget, prices: settings.prices },
      undo,
      proof: judge,
      branches,
      reviewQueue: () => queue.review(),
      describe: (keeper, language) => [...recorder.describe(keeper, language), ...awake.describe(keeper, language)],
    })
  ctx.effect(offer)
  onChange(offer)
  onChange(awake.reviewAll)

  const pacing = { limits: settings, recorder, runningJobs: (id: string) => runningJobs(ctx, id) }
  ctx.effect(() => goals.addStepCheck(checkWokenTurns(goals, pacing)))
  const driver = createDriver(goals, { ...pacing, judge })
  // Last, so that no turn is proposed before its bounds stand.
  ctx.effect(() => goals.gate.addProposer('goal', driver))
  const queue = addQueue({ ctx, goals, settings, copies: branches })
  onChange(queue.review)
})

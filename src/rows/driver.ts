// The row that runs goals: the Driver, and what bounds it.
import { z } from 'zod'
import { sharedGoalRecords } from '../goal/keeper.ts'
import { checkpointsFolder } from '../platform/git/turns.ts'
import { flag } from '../platform/host/flag.ts'
import { runningJobs } from '../platform/host/loop/jobs.ts'
import { addStepNotices } from '../platform/host/loop/step-notices.ts'
import { sharedService } from '../platform/host/shared-service.ts'
import { GOAL_READERS, GoalReaders } from '../platform/loopx/reader.ts'
import { createRuntime, exposeLauncher } from '../platform/runtime/index.ts'
import { defineAdjustableRow } from '../platform/saved-settings/store.ts'
import { sharedGate } from '../turns/gate.ts'
import { GOAL_ACCOUNTS, type GoalAccounts } from '../turns/goal-account.ts'
import { addKeepAwake } from '../work/awake/index.ts'
import { Driver } from '../work/driver/driver.ts'
import { Guidance } from '../work/driver/guidance.ts'
import { prepareModelShell } from '../work/driver/model-shell.ts'
import { Recorder } from '../work/driver/recorder.ts'
import { addTerms, TermsSettings } from '../work/limits/index.ts'
import { addUndo } from '../work/undo/index.ts'
import { addWatchdog } from '../work/watchdog/index.ts'
import { answerForNobody, describeUnanswered } from '../work/watchdog/unanswered.ts'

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
  ...TermsSettings.shape,
})

export const name = 'loopx-driver'

export const apply = defineAdjustableRow(name, Settings, (ctx, settings, onChange) => {
  // LoopX's text says bare `loopx`, also when the init row is disabled.
  exposeLauncher()
  const gate = sharedGate(ctx)
  const runtime = createRuntime()
  const readers = sharedService(ctx, GOAL_READERS, () => new GoalReaders(runtime))

  const { judge, accounts, reviewBudgets } = addTerms(ctx, gate, runtime, settings)
  addWatchdog(ctx, gate, settings.maxStepsPerTurn)
  answerForNobody(ctx, gate, runtime, settings)
  const recorder = new Recorder(ctx, gate, settings.checkpoints ? checkpointsFolder() : undefined)
  const awake = addKeepAwake(ctx, gate, settings)
  onChange(reviewBudgets)
  onChange(awake.reviewAll)
  ctx.provide(GOAL_ACCOUNTS, {
    ...accounts,
    describe: async (subject, language) => [
      ...(await describeUnanswered(subject, language)),
      ...(await accounts.describe(subject, language)),
      ...recorder.describe(subject, language),
      ...awake.describe(subject, language),
    ],
  } satisfies GoalAccounts)

  sharedGoalRecords(ctx)
  addUndo(ctx, { gate, runtime, readers, checkpoints: recorder })

  const guidance = new Guidance(gate, runtime, settings.protocol === 'short')
  addStepNotices(ctx, (step, entering) => guidance.noticeFor(step, entering))
  prepareModelShell(ctx, gate, readers)
  // Last, so that no turn is proposed before its bounds stand.
  ctx.effect(() =>
    gate.addProposer(
      'goal',
      new Driver(readers, { limits: settings, judge, recorder, gate, runningJobs: (id) => runningJobs(ctx, id) }),
    ),
  )
})

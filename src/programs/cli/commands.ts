import { resolve } from 'node:path'
import manifest from '../../../package.json' with { type: 'json' }
import { type SetupResult, setUp } from '../../platform/loopx/setup.ts'
import type { InstallRequest } from '../../platform/runtime/index.ts'
import { writeWheelhouse } from '../../platform/runtime/install/bundle.ts'
import { uninstallRuntime } from '../../platform/runtime/install/uninstall.ts'
import { runtimeDir } from '../../platform/runtime/paths.ts'
import { readReceipt } from '../../platform/runtime/receipt.ts'
import { type Env, typedPath } from '../../platform/system/environment.ts'
import { Failure } from '../../wire/failure.ts'
import { describe } from '../../work/init/command.ts'
import { ACTIONS } from './actions.ts'
import { CHECKS, profilesWithPlugin, runDoctor } from './doctor.ts'
import { chooseGoal, listGoals, reportGoal, reportWithExitCode, storedGoals } from './goals.ts'
import { IN_TERMINAL } from './output.ts'
import { RUNS } from './runs.ts'
import type { Call, OptionName, Verb } from './verb.ts'

const SOURCES: readonly OptionName[] = ['wheelhouse', 'indexUrl', 'loopxVersion']

/** In the order of the help. */
export const COMMANDS: Record<string, Verb> = {
  ...RUNS,
  ...ACTIONS,

  goals: { summary: 'List every goal with its verdict, those that need you first', options: [], run: listGoals },

  report: {
    summary: "Report on a goal; by default this folder's newest, or else the newest of all",
    operand: '[GOAL]',
    options: ['exitCode'],
    async run({ operand, options, signal }) {
      const goal = chooseGoal(await storedGoals(), operand, process.cwd())
      return (options.exitCode ? reportWithExitCode : reportGoal)(goal, signal)
    },
  },

  init: {
    summary: 'Check LoopX and its skills, and install or repair them',
    options: SOURCES,
    async run(call) {
      const result = await setUpLoopx(call)
      return { ok: true, data: result, lines: [describe(result)] }
    },
  },

  doctor: {
    summary: 'Check everything, change nothing, and give a cure for each fault',
    options: [],
    run: ({ env, signal }) => runDoctor(CHECKS, { env, signal }),
  },

  upgrade: {
    summary: 'Move to the newest LoopX on offer, and keep the present one',
    options: SOURCES,
    wording: { ...IN_TERMINAL, retry: 'dsh-loopx upgrade' },
    async run(call) {
      const result = await setUpLoopx(call, { upgrade: true })
      return { ok: true, data: result, lines: [...result.notes, describeUpgrade(result.from, result.loopx)] }
    },
  },

  rollback: {
    summary: 'Go back to the LoopX that was in use before',
    options: [],
    async run(call) {
      const result = await setUpLoopx(call, { loopxVersion: rollbackTarget(call.env) })
      const lines = [...result.notes, `LoopX ${result.loopx} is in use again, in place of ${result.from}.`]
      return { ok: true, data: result, lines }
    },
  },

  uninstall: {
    summary: 'Remove the private LoopX and its skills; goals and memory stay',
    options: [],
    wording: { ...IN_TERMINAL, retry: 'dsh-loopx uninstall' },
    async run({ env, signal, progress }) {
      progress('Removing LoopX and its skills')
      const result = await uninstallRuntime({ env, signal })
      const { runtime, removedSkills, keptSkills } = result
      const lines = [runtime ? `Removed ${runtimeDir(env)}.` : `Nothing is installed in ${runtimeDir(env)}.`]
      if (removedSkills.length > 0) lines.push(`Removed the skills ${removedSkills.join(', ')}.`)
      if (keptSkills.length > 0) lines.push(`Kept the skills that were edited: ${keptSkills.join(', ')}.`)
      lines.push('Goals and memory were not touched.')
      for (const { name } of await profilesWithPlugin(env)) {
        lines.push(
          `DSH installs LoopX again at its next start, unless you run: dsh plugin --profile ${name} remove ${manifest.name}`,
        )
      }
      return { ok: true, data: result, lines }
    },
  },

  bundle: {
    summary: 'Write a wheelhouse for a machine with no network and no pip',
    operand: 'DIR',
    options: ['indexUrl', 'loopxVersion'],
    wording: { retry: 'dsh-loopx bundle', offerWheelhouse: false },
    async run({ env, signal, operand, options, progress }) {
      const folder = resolve(typedPath(operand, env) ?? operand)
      const result = await writeWheelhouse(folder, { env, signal, ...options, onProgress: progress })
      const next = 'Copy the folder to the other machine, and there run: dsh-loopx init --wheelhouse <folder>'
      const lines = [`Wrote ${result.files.join(', ')} in ${folder}.`, ...result.notes, next]
      return { ok: true, data: { folder, ...result }, lines }
    },
  },
}

/** The routine of /loopx-init. `from` is the LoopX version that was in use before. */
async function setUpLoopx(
  call: Call,
  changes: Partial<InstallRequest> = {},
): Promise<SetupResult & { from: string | null }> {
  const { env, signal, options, progress } = call
  const former = readReceipt(runtimeDir(env))
  const result = await setUp({ env, signal, ...options, onProgress: progress, ...changes })
  return { ...result, from: former?.loopx.version ?? null }
}

function describeUpgrade(from: string | null, to: string): string {
  if (from === null) return `LoopX ${to} is installed.`
  if (from === to) return `LoopX stays at ${to}.`
  return `LoopX ${to} is in use, in place of ${from}. To go back: dsh-loopx rollback`
}

/**
 * The version to go back to. An install pinned to it does the rest: it proves the kept generation, or rebuilds it
 * from its wheel, before the receipt changes. A start accepts whichever version the receipt names, so the change lasts.
 */
function rollbackTarget(env: Env): string {
  const { loopx, previous } = readReceipt(runtimeDir(env)) ?? {}
  if (!loopx) throw new Failure('runtime_missing', 'LoopX is not installed yet.', ({ retry }) => `Run ${retry}.`)
  if (loopx.kind === 'external') {
    const hint = 'Change its version with the tool that installed it.'
    throw new Failure('nothing_to_roll_back', `LoopX ${loopx.version} is your own install.`, hint)
  }
  if (!previous || previous.version === loopx.version) {
    const hint = 'To choose a release, run: dsh-loopx init --loopx-version <version>'
    throw new Failure('nothing_to_roll_back', `No LoopX other than ${loopx.version} is kept here.`, hint)
  }
  return previous.version
}

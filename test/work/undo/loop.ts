// The command on DSH's real loop, with the real recorder and redaction.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { checkpointsFolder } from '../../../src/platform/git/turns.ts'
import { registerCommands } from '../../../src/platform/host/commands.ts'
import { createRuntime } from '../../../src/platform/runtime/index.ts'
import { notePageLanguage } from '../../../src/platform/system/language.ts'
import { Recorder } from '../../../src/work/checkpoints/recorder.ts'
import { undoCommand } from '../../../src/work/undo/command.ts'
import { addUndo } from '../../../src/work/undo/service.ts'
import { bootGoals } from '../../goal/loop.ts'
import { scratch, write } from '../../platform/runtime/scratch.ts'
import { settle, skillInvoked } from '../../turns/loop.ts'

/** The model gives `replies` in order. One that is a function is called. */
export async function boot({
  home = scratch(),
  seed,
  ownFolder = true,
  checkpoints = true,
  runtime = createRuntime(),
} = {}) {
  const replies = []
  const respond = () => {
    const reply = replies.shift()
    return typeof reply === 'function' ? reply() : reply
  }
  const loop = await bootGoals({ home, seed, ownFolder, respond, runtime: { python: runtime.python } })
  const { ctx, goals, agent, keeper } = loop
  await notePageLanguage('en')
  const commands = new Map()
  ctx.provide('commands', { register: ({ name, handler }) => commands.set(name, handler) && (() => undefined) })
  let [service, recorder] = [null, null]
  await ctx.plugin((scope) => {
    recorder = new Recorder(scope, goals, checkpoints ? checkpointsFolder() : undefined)
    service = addUndo(scope, goals, recorder)
    registerCommands(scope, undoCommand(goals, service))
  })
  await settle()
  const recorded = () => keeper.goal && recorder.recordingOf(keeper, keeper.goal.seq)?.settled()
  async function say(message, ...script) {
    replies.push(...script)
    agent.followup(message)
    await agent.whenIdle()
    await settle()
    await recorded()
  }
  return {
    ...loop,
    service,
    recorder,
    replies,
    say,
    draft: () => readFileSync(join(home, 'draft.txt'), 'utf8'),
    notices: () => loop.heard().filter((text) => text.includes('/loopx-undo')),
    undo: async (rawInput = '') =>
      (await commands.get('loopx-undo')({ agent, rawInput, signal: new AbortController().signal })).text,
    async goalTurn(...script) {
      await say(skillInvoked(), ...script)
      if (!keeper.goal) await loop.bind()
      await recorded()
    },
  }
}

export async function bootWithGoal(options) {
  const loop = await boot(options)
  write(join(loop.home, 'draft.txt'), 'mine\n')
  await loop.goalTurn({ command: 'first' })
  await loop.goalTurn({ command: 'second' })
  return loop
}

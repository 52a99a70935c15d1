// The slash commands about a goal. Each passes what was typed to the goal service, or shows what that holds.

import type { Goals } from '../../goal/service.ts'
import { type Command, withoutArguments } from '../../platform/host/commands.ts'
import type { Context } from '../../platform/host/types.ts'
import { BRANCH_WORDS } from '../../wire/branches/words.ts'
import { Failure } from '../../wire/failure.ts'

/** The status and the report are loaded at their first use. */
export function goalCommands(ctx: Context, goals: Goals): Command[] {
  return [
    withoutArguments(
      'loopx-status',
      'Show the LoopX goal, why it is or is not running, and what happened since your last message',
      async ({ agent, signal, language }) => {
        const reach = await goals.reach(agent.id)
        return (await import('./status.ts')).statusText(ctx, goals, reach, { signal, language })
      },
    ),
    withoutArguments('loopx-cancel', "End this conversation's goal for good; its files are kept", ({ agent }) =>
      goals.cancel(agent.id),
    ),
    withoutArguments(
      'loopx-recheck',
      "Prove the goal's work again, on the files as they are now",
      ({ agent, signal }) => goals.recheck(agent.id, undefined, signal),
    ),
    {
      name: 'loopx-accept',
      description: 'Sign the finished goal off, and merge its branch if it has one',
      hint: 'nothing, or resolve to let the agent resolve a conflict',
      async run({ agent, input, language }) {
        if (input && !/^\W*(resolve|解决(冲突)?)\W*$/i.test(input))
          throw new Failure('usage', ...BRANCH_WORDS[language].refusals.usage)
        return goals.accept(agent.id, undefined, input !== '')
      },
    },
    withoutArguments(
      'loopx-discard',
      "Remove the goal's copy and its branch, and archive this conversation",
      ({ agent }) => goals.discard(agent.id),
    ),
    {
      name: 'loopx-queue',
      description: 'Queue a goal that works on a branch of its own, in a copy of the repository',
      hint: '<task>',
      // It is the new conversation's, and waits in a private file until that has it.
      recordInput: false,
      async run({ agent, input }) {
        const [desk, { keeper }] = await Promise.all([goals.queue(), goals.reach(agent.id)])
        return (await desk.addFrom(keeper, input)).lines.join('\n')
      },
    },
    withoutArguments(
      'loopx-report',
      "Report on this conversation's goal: the verdict, the todos, what changed and what it cost",
      async ({ agent, signal, language }) => {
        const record = await goals.completeRecord(agent.id)
        return (await import('./report.ts')).reportText(record, language, { runtime: goals.runtime, signal })
      },
    ),
  ]
}

export function termsCommands(goals: Goals): Command[] {
  return [
    {
      name: 'loopx-check',
      description: 'Set the command that must pass before the goal is called done',
      hint: '[--project] <command>, off, or nothing to show it',
      run: ({ agent, input }) => goals.setCheck(agent.id, input),
    },
    {
      name: 'loopx-budget',
      description: 'Limit the tokens, money or time that the goal may use',
      hint: '[--project] 2M tokens, $5, ¥30, 8h, until 7:30, off, or nothing to show the spend',
      run: ({ agent, input }) => goals.setBudget(agent.id, input),
    },
    {
      name: 'loopx-setup',
      description: "Set the command that installs the dependencies in a queued goal's own copy",
      hint: '[--project] <command>, off, or nothing to show it',
      // An install often carries a registry's token.
      recordInput: false,
      run: ({ agent, input }) => goals.setSetup(agent.id, input),
    },
  ]
}

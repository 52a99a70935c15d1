// LoopX's reviews. Each holds the model's own words, the objective, and the ids of todos: nothing is made up.
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { pairArgs } from '../../platform/loopx/ask.ts'
import { sha256 } from '../../platform/system/hash.ts'
import { clip } from '../../wire/clip.ts'
import { attempt, type Reply, refusalOf, wordsOf } from './change.ts'
import type { Goal } from './goal.ts'
import { Refusal } from './refusal.ts'

/** What LoopX takes in each field of a review. */
const MAX_REVIEW_CHARS = 220
const ASK = 'one sentence on what is now true, and whether the plan still fits the objective'

export const PROGRESS = [
  ...['--classification', 'validated_progress'],
  ...['--delivery-batch-scale', 'single_surface', '--delivery-outcome', 'outcome_progress'],
]

/** Runs a write-back with a review, which LoopX reads from a file. */
export async function withReview(
  goal: Goal,
  args: string[],
  words: string,
  outcome: 'continue' | 'stop',
): Promise<Reply> {
  const { project, pair, plan } = goal
  const said = clip(words, MAX_REVIEW_CHARS)
  // LoopX wants each review to point at something new; this names the plan as it stands and what was said of it.
  const evidence = `review:${sha256(JSON.stringify([plan.todos, words])).slice(0, 12)}`
  const vision = {
    schema_version: 'goal_vision_replan_contract_v0',
    state: outcome === 'stop' ? 'no_followup' : 'vision_patch_proposed',
    vision_patch: { acceptance_summary: said },
    path_delta: {
      outcome,
      prior_assumption: `The todos of ${pair.goalId} meet its objective.`,
      observed_reality: said,
      [outcome === 'stop' ? 'stopped' : 'retained']: ['The plan of todos'],
      evidence_refs: [evidence],
    },
  }
  const folder = await mkdtemp(join(project.cwd, '.loopx', 'review-'))
  try {
    await writeFile(join(folder, 'review.json'), JSON.stringify(vision))
    return await attempt(project, [...args, `--agent-vision-json=${join(folder, 'review.json')}`])
  } finally {
    await rm(folder, { recursive: true })
  }
}

/** A goal that was reviewed on its way ends only with a last review. Any other has ended with its last todo. */
export async function closeOut(goal: Goal, words: string | undefined): Promise<void> {
  const { project, pair } = goal
  const decision = await attempt(project, [
    'quota',
    'should-run',
    ...pairArgs(pair),
    '--runtime-profile',
    'generic_cli',
  ])
  if (!decision.ok) throw refusalOf('say whether the goal has ended', decision)
  if (decision.state === 'terminal_no_followup' || decision.state === 'paused') return
  if (!words) {
    throw new Refusal(
      `every todo is closed, and LoopX wants a last review. Run \`loopx-goal review --text TEXT\`, with ${ASK}.`,
    )
  }
  const reply = await withReview(goal, ['refresh-state', ...pairArgs(pair), ...PROGRESS], words, 'stop')
  if (!reply.ok) throw reviewRefused(reply)
}

export function needsReview(): Refusal {
  return new Refusal(`LoopX wants a review first. Run the same command again with --review TEXT: ${ASK}.`)
}

export function reviewRefused(reply: Reply): Refusal {
  const cure = 'Run the same command again with a --review in plain words, with no absolute path, URL or secret.'
  return new Refusal(`LoopX refused the review: ${wordsOf(reply)} ${cure}`)
}

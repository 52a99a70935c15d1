import type { Series } from '../../platform/git/series.ts'
import { turnsIn } from '../../platform/git/turns.ts'
import { readUndos } from './log.ts'
import type { GoalPast } from './steps.ts'

/** For a goal with no turn running. One that a crash cut is closed now, so that no later checkpoint blames it for an undo. */
export async function readPast(series: Series): Promise<GoalPast> {
  await series.settled()
  const last = (await series.list()).at(-1)
  if (last?.side === 'before') await series.take(last.turn, 'after', { late: true })
  return { turns: turnsIn(await series.list()), undos: await readUndos(series.repository) }
}

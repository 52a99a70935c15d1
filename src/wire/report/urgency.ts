// How much a goal needs the person, by its state and its verdict together.
import { type Reason, type Tone, TRAITS } from '../reasons/table.ts'
import type { Standing } from './verdict.ts'

type Judged = Pick<Standing, 'verdict' | 'acceptedAt'>
type RankedGoal = Judged & { state: { reason: Reason }; asking?: unknown }

const URGENCY: Tone[] = ['needs', 'moving', 'waiting', 'held', 'done']

/** Its state stays `done`, yet it needs the person until they have accepted it. */
export const awaitsLook = ({ verdict, acceptedAt }: Judged): boolean =>
  verdict === 'needs_look' && acceptedAt === undefined

/** It goes on by itself, yet needs the person for a question. */
export const asksMeanwhile = (reason: Reason, { asking }: Pick<RankedGoal, 'asking'>): boolean =>
  Boolean(asking) && ['moving', 'waiting'].includes(TRAITS[reason].tone)

export function toneOfGoal(goal: RankedGoal): Tone {
  const { reason } = goal.state
  return awaitsLook(goal) || asksMeanwhile(reason, goal) ? 'needs' : TRAITS[reason].tone
}

/** For sorting goals: those that need the person, then those that run, then those at rest. */
export function byUrgency(a: RankedGoal, b: RankedGoal): number {
  return URGENCY.indexOf(toneOfGoal(a)) - URGENCY.indexOf(toneOfGoal(b))
}

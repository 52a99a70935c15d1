// How much a goal needs the person, by its state and its verdict together.
import { type Reason, type Tone, TRAITS } from '../reasons/table.ts'
import type { Standing } from './verdict.ts'

type Judged = Pick<Standing, 'verdict' | 'acceptedAt'>
type RankedGoal = Judged & { state: { reason: Reason } }

const URGENCY: Tone[] = ['needs', 'moving', 'waiting', 'held', 'done']

/** Its state stays `done`, yet it needs the person until they have accepted it. */
export const awaitsLook = ({ verdict, acceptedAt }: Judged): boolean =>
  verdict === 'needs_look' && acceptedAt === undefined

export const toneOfGoal = (goal: RankedGoal): Tone => (awaitsLook(goal) ? 'needs' : TRAITS[goal.state.reason].tone)

/** For sorting goals: those that need the person, then those that run, then those at rest. */
export function byUrgency(a: RankedGoal, b: RankedGoal): number {
  return URGENCY.indexOf(toneOfGoal(a)) - URGENCY.indexOf(toneOfGoal(b))
}

// What an undo loads at its first use.
export { applyPlan } from './apply.ts'
export { lastStandingUndo } from './log.ts'
export { readPast } from './past.ts'
export { planUndo } from './plan.ts'
export { stepsSince } from './steps.ts'

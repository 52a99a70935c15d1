import { writeEvents } from '../../src/goal/event-file.ts'
import { goalFolder } from '../../src/goal/paths.ts'
import { stateFolder } from '../../src/platform/system/dsh-home.ts'

/** Puts a goal that LoopX has into this home. */
export function storeGoal(
  { sessionId, goalId = 'g', project = '/projects/parser', startedAt = 1, seq = 4 },
  ...changes
) {
  const all = [
    { type: 'born', goalId, project, folder: project, startedAt },
    { type: 'bound', loopx: { goalId, agentId: 'loopx-goal', cwd: project } },
    ...changes,
  ]
  writeEvents(
    goalFolder(stateFolder(), sessionId, seq),
    all.map((change) => ({ at: startedAt, ...change })),
  )
}

export const recordWith = (more = {}) => ({
  sessionId: 'session-1',
  goalSeq: 4,
  goalId: 'fix-the-parser-1a2b',
  agentId: 'loopx-goal',
  project: '/projects/parser',
  goalFolder: '/projects/parser',
  isSetUp: true,
  words: [],
  phase: 'ended',
  objective: 'Fix the parser',
  startedAt: Date.UTC(2026, 0, 1),
  state: { reason: 'done', since: 0 },
  verdict: 'unchecked',
  findings: [],
  notes: [],
  checklist: [],
  explanations: [],
  todos: { done: 1, total: 1 },
  time: { workedMs: 0, waitedMs: 0, countedUntil: 0 },
  turns: [],
  timeline: [],
  unanswered: [],
  ...more,
})

export const needsLook = (...findings) => ({ verdict: 'needs_look', findings })

export const accountWith = (more = {}) => ({
  checked: false,
  spend: { tokens: 1500, usd: 0.42, cny: 3, unreported: 0 },
  budget: {},
  usage: { input: 100, cached: 1300, output: 100, requests: 7 },
  ...more,
})

export const reportWith = (more = {}) => ({
  ...recordWith(),
  commits: [],
  turnCount: 1,
  outages: [],
  restarts: 0,
  problems: [],
  ...more,
})

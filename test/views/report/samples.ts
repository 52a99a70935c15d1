export const recordWith = (more = {}) => ({
  version: 1,
  sessionId: 'session-1',
  goalSeq: 4,
  goalId: 'fix-the-parser-1a2b',
  agentId: 'loopx-goal',
  project: '/projects/parser',
  goalFolder: '/projects/parser',
  objective: 'Fix the parser',
  startedAt: Date.UTC(2026, 0, 1),
  state: { reason: 'done', since: 0 },
  todos: { done: 1, total: 1 },
  time: { workedMs: 0, waitedMs: 0, countedUntil: 0 },
  turns: [],
  timeline: [],
  writer: 'one',
  ...more,
})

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
  unanswered: [],
  turnCount: 1,
  outages: [],
  restarts: 0,
  problems: [],
  ...more,
})

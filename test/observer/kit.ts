// The observer behind its real feed, with the test in DSH's place.
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createObserver } from '../../src/observer/observer.ts'
import { listenToFeed } from '../../src/platform/host/loop/feed.ts'
import { OBSERVER_PREFIX, observerConfig } from '../../src/wire/observer/config.ts'

export const IDENTITY = {
  worker_id: 'dsh',
  model_id: 'scripted',
  task_id: 'steps',
  environment_id: 'linux',
  tools_id: 'default',
  budget_id: 'none',
  adapter_revision: '1',
  observer_revision: '1',
}

export function observerEnv(changes = {}) {
  const values = { GOAL_ID: 'demo', SESSION_ID: 'session-1', RUN_IDENTITY_JSON: JSON.stringify(IDENTITY), ...changes }
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [OBSERVER_PREFIX + name, value]))
}

export const ledgerIn = (root) =>
  join(root, 'reliability_diagnostics', 'by-goal', `${createHash('sha256').update('demo').digest('hex')}.ndjson`)

export function recordsOf(ledger) {
  const lines = existsSync(ledger) ? readFileSync(ledger, 'utf8').split('\n').filter(Boolean) : []
  const all = lines.map((line) => JSON.parse(line))
  return { all, envelopes: all.filter((r) => 'sequence' in r), stats: all.filter((r) => 'run_identity' in r) }
}

/** An observer of a project in `home`. The project has its state root unless `rooted` is false. */
export function watch(home, { rooted = true, ...changes } = {}) {
  const cwd = join(home, '我的 project')
  const root = join(cwd, '.loopx', 'runtime')
  mkdirSync(rooted ? root : cwd, { recursive: true })
  const env = { HOME: home, USERPROFILE: home, ...observerEnv(changes) }
  const warnings = []
  const hooks = {}
  const observer = createObserver(observerConfig(env), env, (text) => warnings.push(text))
  listenToFeed({ on: (name, listener) => Object.assign(hooks, { [name]: listener }) }, observer)
  const session = { id: 'session-1', header: { cwd } }
  let seq = 0
  const log = (type, data = {}, more = {}) =>
    hooks['session/event'](session, { type, seq: seq++, time: Date.now(), data, ...more })
  const turn = (kind = 'completed') => {
    log('turn/start', { turn: 1 })
    log('turn/end', { turn: 1, reason: { kind } })
  }
  return { cwd, root, env, ledger: ledgerIn(root), observer, hooks, session, warnings, log, turn }
}

// What the panel and its routes show.
import { z } from 'zod'
import manifest from '../../package.json' with { type: 'json' }
import { liveAgent } from '../platform/host/loop/agents.ts'
import type { Context } from '../platform/host/types.ts'
import { dshVersion } from '../platform/host/version.ts'
import type { Runtime } from '../platform/runtime/types.ts'
import { Captured, type Overview } from '../wire/memory/wire.ts'
import type { Backfill } from './backfill.ts'
import type { Capture } from './capture.ts'
import type { RecallState } from './recall/index.ts'
import { viewRecall } from './recall/view.ts'
import type { Places } from './settings.ts'
import type { Upkeep } from './upkeep.ts'
import { type Memory, PATIENCE } from './worker.ts'

const WorkingSet = z.object({ items: z.array(Captured).default([]) })

export interface MemoryRow extends Memory {
  ctx: Context
  runtime: Runtime
  places: Places
  capture: Capture
  backfill: Backfill
  upkeep: Upkeep
  recall: RecallState
  tally: { startedAt: number; lastEventAt: number | null; events: number; statusRequests: number }
}

export function placeOf({ ctx }: MemoryRow, session: string | undefined): { session?: string; cwd?: string } {
  return { session, cwd: session && liveAgent(ctx, session)?.session.header.cwd }
}

export async function buildOverview(row: MemoryRow, sessionId: string | undefined): Promise<Overview> {
  const { worker, breakers, settings } = row
  row.upkeep.noticeActivity()
  const answers = await breakers.attempt('panel', async () => {
    const [hello, status, notes, human] = await Promise.all([
      worker.ask('hello', {}, PATIENCE),
      worker.ask('status', {}, PATIENCE),
      worker.ask('notes', placeOf(row, sessionId), PATIENCE),
      worker.ask('data', { kind: 'human' }, PATIENCE),
    ])
    const messages = WorkingSet.parse(human).items.filter(({ session }) => !sessionId || session === sessionId)
    const isLong = Number(status.agentsMdBytes) > settings.agentsWarnBytes
    const warnings = [
      ...status.warnings,
      ...(isLong ? [{ code: 'agents_file_large', message: 'AGENTS.md is larger than agentsWarnBytes.' }] : []),
      ...row.upkeep.warnings
        .filter((message) => !status.warnings.some((each) => each.message === message))
        .map((message) => ({ code: 'housekeeping', message })),
    ]
    return { hello, store: { conversations: status.conversations ?? 0, notes, messages, warnings } }
  })
  const recall = sessionId ? await viewRecall(row, sessionId, answers?.store.notes) : null
  const { capabilities, recentErrors } = breakers.health()
  return {
    versions: {
      [manifest.name]: manifest.version,
      DSH: dshVersion(row.ctx),
      Node: process.versions.node,
      Python: answers?.hello.python,
      SQLite: answers?.hello.sqlite ?? undefined,
      LoopX: (await row.runtime.versions().catch(() => undefined))?.loopx,
    },
    capture: settings.capture,
    dropped: row.capture.counts.dropped,
    backfill: row.backfill.state,
    capabilities,
    errors: { count: breakers.errors, latest: recentErrors[0] ?? null },
    recall,
    store: answers?.store ?? null,
  }
}

/** In the shape of dsh-agent-memory's `status.json`. */
export async function buildStatus(row: MemoryRow): Promise<object> {
  const { worker, breakers, settings, places, tally } = row
  tally.statusRequests += 1
  const store = await breakers.attempt('panel', () => worker.ask('status', {}, PATIENCE))
  const { startedAt, lastEventAt, events, statusRequests } = tally
  return {
    plugin: { name: manifest.name, version: manifest.version },
    env: {
      node: process.version,
      dsh: dshVersion(row.ctx) ?? null,
      ...places,
      agentsWarnBytes: settings.agentsWarnBytes,
    },
    runtime: {
      startedAt,
      uptimeMs: Date.now() - startedAt,
      lastEventAt,
      counters: { events, ...row.capture.counts, errors: breakers.errors, late: breakers.late, statusRequests },
      ...breakers.health(),
      extras: { sessionMemory: row.recall.counters(), backfill: row.backfill.state },
    },
    store: store ?? { ...UNREADABLE, storeRoot: places.storeRoot },
  }
}

const UNREADABLE = {
  preferencesBytes: null,
  preferencesLines: null,
  skills: null,
  evidenceMessages: null,
  liveMessages: null,
  liveBytes: null,
  agentsMdBytes: null,
  agentsMdPath: null,
  signalsTotal: null,
  archived: 0,
  archiveEvents: 0,
  archiveLast: null,
}

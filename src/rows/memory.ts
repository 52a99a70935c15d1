import { join } from 'node:path'
import pTimeout from 'p-timeout'
import { Backfill } from '../memory/backfill.ts'
import { Breakers } from '../memory/breakers.ts'
import { Capture } from '../memory/capture.ts'
import { addRecall } from '../memory/recall/index.ts'
import { rememberCommand } from '../memory/remember.ts'
import type { MemoryRow } from '../memory/reports.ts'
import { addRoutes } from '../memory/routes.ts'
import { streamWithScan } from '../memory/scan.ts'
import { type Places, placesOf, Settings } from '../memory/settings.ts'
import { Upkeep } from '../memory/upkeep.ts'
import { MemoryWorker } from '../memory/worker.ts'
import { registerCommands } from '../platform/host/commands.ts'
import { liveAgent, whenBooted } from '../platform/host/loop/agents.ts'
import { followConversations, typedIn } from '../platform/host/loop/typing.ts'
import { guarded, say } from '../platform/host/row.ts'
import { type StoredConversations, storedConversations } from '../platform/host/stored.ts'
import type { Context } from '../platform/host/types.ts'
import { createRuntime } from '../platform/runtime/index.ts'
import { residentPython } from '../platform/runtime/python/resident.ts'
import { defineAdjustableRow } from '../platform/saved-settings/store.ts'

/** DSH gives all its rows 5 s to unload. */
const FLUSH_MS = 3000

export const name = 'loopx-memory'

export const apply = defineAdjustableRow(name, Settings, (ctx, settings, onChange) => {
  const row = assemble(ctx, settings)
  const { worker, breakers, capture, upkeep, tally, places } = row
  ctx.effect(() => async () => {
    upkeep.stop()
    await pTimeout(capture.flushed(), { milliseconds: FLUSH_MS, message: false })
    worker.close()
  })

  breakers.setState('capture', settings.capture ? 'pending' : 'disabled')
  breakers.setState('backfill', 'pending')
  onChange((changed) => {
    if (changed.includes('recall')) breakers.setState('recall', settings.recall === 'off' ? 'disabled' : 'pending')
    row.recall.followPromptIfNeeded()
    if (!changed.includes('capture')) return
    breakers.setState('capture', settings.capture ? 'pending' : 'disabled')
    upkeep.backfillSoon()
  })
  followConversations(ctx, {
    opened() {
      upkeep.warmUp()
      upkeep.noticeActivity()
    },
    logged(header, event) {
      tally.events += 1
      tally.lastEventAt = event.time
      const message = typedIn(header, event)
      if (!message) return
      if (settings.capture) capture.add(message, conversationsOf(ctx, places)?.projectFolderIdOf(header))
      upkeep.noticeActivity()
    },
  })
  registerCommands(ctx, rememberCommand(row))
  addRoutes(row)
  guarded('Starting the backfill', () => whenBooted(ctx).then(() => upkeep.backfillSoon()))()
})

function conversationsOf(ctx: Context, { dshHome }: Places): StoredConversations | undefined {
  return storedConversations(ctx, join(dshHome, 'sessions'))
}

function assemble(ctx: Context, settings: Settings): MemoryRow {
  const places = placesOf(settings)
  const storeArgs = ['--root', places.storeRoot, '--dsh-home', places.dshHome]
  const runtime = createRuntime()
  const worker = new MemoryWorker(residentPython('memory-serve.py', storeArgs))
  const breakers = new Breakers(settings.breakerThreshold, {
    failed: (part, { line }) => say(`Memory's ${part} failed. ${line}`),
    tripped: (part, { line }) => say(`Memory's ${part} is paused. ${line}`),
  })
  const memory = { settings, worker, breakers }
  const backfill = new Backfill(memory, {
    storeRoot: places.storeRoot,
    conversations: () => conversationsOf(ctx, places),
    statusOf: (id) => liveAgent(ctx, id)?.status,
    stream: streamWithScan(storeArgs),
  })
  const upkeep = new Upkeep(memory, backfill, places.storeRoot)
  const capture = new Capture(memory, () => upkeep.missed())
  const tally = { startedAt: Date.now(), lastEventAt: null, events: 0, statusRequests: 0 }
  return { ...memory, ctx, runtime, places, capture, backfill, upkeep, tally, recall: addRecall(ctx, memory) }
}

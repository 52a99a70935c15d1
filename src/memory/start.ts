import { join } from 'node:path'
import pTimeout from 'p-timeout'
import { registerCommands } from '../platform/host/commands.ts'
import { liveAgent } from '../platform/host/loop/agents.ts'
import { followConversations, typedIn } from '../platform/host/loop/messages.ts'
import { profileFolder, whenBooted } from '../platform/host/profile.ts'
import { guarded, say } from '../platform/host/row.ts'
import { type StoredConversations, storedConversations } from '../platform/host/stored.ts'
import type { Context } from '../platform/host/types.ts'
import { serveFenced } from '../platform/host/web/routes.ts'
import { createRuntime } from '../platform/runtime/index.ts'
import { residentPython } from '../platform/runtime/python.ts'
import type { OnChange } from '../platform/saved-settings/store.ts'
import { stateFolder } from '../platform/system/dsh-home.ts'
import { TAB_PATH } from '../wire/memory/tab-path.ts'
import type { MemoryRow } from './answers.ts'
import { Backfill, streamWithScan, Upkeep } from './backfill.ts'
import { Breakers } from './breakers.ts'
import { createCapture } from './capture.ts'
import { addRecall } from './recall/index.ts'
import { rememberCommand } from './remember.ts'
import { type Places, placesOf, type Settings } from './settings.ts'
import { recordStore } from './store-record.ts'
import { MemoryWorker } from './worker.ts'

/** DSH gives all its rows 5 s to unload. */
const FLUSH_MS = 3000

export function startMemory(ctx: Context, settings: Settings, onChange: OnChange): void {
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
  guarded("Recording memory's store", recordStore)(profileFolder(ctx) ?? stateFolder(), places)
  guarded('Starting the backfill', () => whenBooted(ctx).then(() => upkeep.backfillSoon()))()
}

function conversationsOf(ctx: Context, { dshHome }: Places): StoredConversations | undefined {
  return storedConversations(ctx, join(dshHome, 'sessions'))
}

function assemble(ctx: Context, settings: Settings): MemoryRow {
  const places = placesOf(settings)
  const storeArgs = ['--root', places.storeRoot, '--dsh-home', places.dshHome, '--plugin-state', stateFolder()]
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
  const capture = createCapture(memory, () => upkeep.missed())
  const tally = { startedAt: Date.now(), lastEventAt: null, events: 0, statusRequests: 0 }
  return { ...memory, ctx, runtime, places, capture, backfill, upkeep, tally, recall: addRecall(ctx, memory) }
}

function addRoutes(row: MemoryRow): void {
  const { routePrefix: prefix, allowUnfencedPanel: allowUnfenced } = row.settings
  const answers = () => import('./answers.ts')
  serveFenced(row.ctx, {
    prefix,
    method: 'GET',
    allowUnfenced,
    answer: async (visit) => (await answers()).read(row, visit),
  })
  // The tab cannot know `routePrefix`. It can also change the store, so it is never served unfenced.
  serveFenced(row.ctx, { prefix: TAB_PATH, method: 'POST', answer: async (visit) => (await answers()).act(row, visit) })
}

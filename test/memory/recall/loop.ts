// Recall on DSH's real loop and the real Python worker. Its deadlines pass only when a test moves the clock.
import { randomUUID } from 'node:crypto'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { Breakers } from '../../../src/memory/breakers.ts'
import { addRecall } from '../../../src/memory/recall/index.ts'
import { viewRecall } from '../../../src/memory/recall/view.ts'
import { Settings } from '../../../src/memory/settings.ts'
import { MemoryWorker } from '../../../src/memory/worker.ts'
import { textOf } from '../../../src/platform/host/loop/messages.ts'
import { residentPython } from '../../../src/platform/runtime/python.ts'
import { bootLoop, settle, typed } from '../../turns/loop.ts'

export const carrier = (sections, source = { kind: 'plugin', plugin: 'diary' }) => ({
  id: randomUUID(),
  role: 'user',
  content: [],
  source: { ...source, form: 'snapshot', sections },
})

export async function bootRecall(given = {}, { start } = {}) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  const folder = mkdtempSync(join(tmpdir(), 'recall-'))
  const settings = Settings.parse({ storeRoot: join(folder, 'store'), ...given })
  const args = ['--root', settings.storeRoot, '--dsh-home', folder]
  const worker = new MemoryWorker(start ?? residentPython('memory-serve.py', args))
  const breakers = new Breakers(settings.breakerThreshold)
  const pending = new Set()
  /** Replace an op's answer here to produce a fault. */
  const faults = {}
  const asked = []
  const ask = worker.ask.bind(worker)
  worker.ask = (op, request, options) => {
    asked.push(op)
    if (faults[op]) return faults[op](options)
    const answer = ask(op, request, options)
    pending.add(answer)
    return answer.finally(() => pending.delete(answer))
  }
  async function quiet() {
    do {
      await Promise.allSettled(pending)
      await settle()
    } while (pending.size > 0)
  }
  onTestFinished(async () => {
    if (!start) await quiet()
    worker.close()
    vi.useRealTimers()
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
  })

  const loop = await bootLoop()
  const requests = []
  /** The model makes these calls, one a step, before it answers. */
  const calls = []
  loop.ctx.on('llm/stream', (request, next) => {
    requests.push({ system: request.system, texts: request.messages.map(textOf), request })
    return calls.length > 0 ? toolCall(calls.shift()) : next()
  })

  let row = null
  const scene = {
    ...loop,
    settings,
    breakers,
    faults,
    asked,
    requests,
    calls,
    ask,
    quiet,
    state: null,
    /** Loads the row afresh, which forgets all that the store and the log do not hold. */
    async restart() {
      await row?.dispose()
      row = await loop.ctx.plugin((ctx) => {
        scene.state = addRecall(ctx, { settings, worker, breakers })
      })
      await settle()
    },
    /** Runs a turn and resolves with its last request. */
    async send(input, agent = loop.agent) {
      agent.followup(typeof input === 'string' ? typed(input) : input)
      await agent.whenIdle()
      if (!start) await quiet()
      return requests.at(-1)
    },
    note: (text, scope = 'session', where = {}) =>
      ask('note', { text, scope, by: 'person', session: loop.agent.id, cwd: loop.home, ...where }),
    /** Messages of an earlier conversation, each a day after the one before. */
    said: (texts, cwd = loop.home) =>
      ask('capture', {
        messages: texts.map((text, index) => {
          const ts = new Date(2025, 2, 1 + index, 12).getTime()
          return { id: randomUUID(), session: `session-${randomUUID()}`, ts, text, cwd }
        }),
      }),
    async open(sessionId, meta = {}) {
      const agentOptions = { provider: 'scripted', model: 'scripted' }
      return (await loop.ctx.agents.create({ sessionId, meta: { cwd: loop.home, ...meta }, agentOptions })).agent
    },
    /** Another plugin, loaded later and asking to go first, that adds messages to each step. */
    addToSteps(make) {
      const hook = async (step, next) => {
        const decision = await next()
        return decision.kind === 'reject' ? decision : { ...decision, messages: [...decision.messages, ...make(step)] }
      }
      loop.ctx.on('agent/pre-step', hook, { prepend: true })
    },
    useCompletePrompt: () =>
      loop.agent.ctx.get('systemPrompt').section({ name: 'all', order: 0, text: 'Be brief.', complete: true }),
    compact: () => loop.agent.session.append('compaction/summary', {}),
    /** What the tab is told. */
    async view() {
      const notes = await ask('notes', { session: loop.agent.id, cwd: loop.home })
      return viewRecall({ ctx: loop.ctx, recall: scene.state, settings, worker, breakers }, loop.agent.id, notes)
    },
    describe: (id = loop.agent.id) => scene.state.describe(id),
  }
  await scene.restart()
  return scene
}

async function* toolCall(args) {
  const block = { type: 'tool-call', id: randomUUID(), name: 'memory', arguments: JSON.stringify(args) }
  yield { type: 'block-start', index: 0, blockType: 'tool-call' }
  yield { type: 'block-end', index: 0, block }
  yield { type: 'finish', reason: { kind: 'tool-calls' } }
}

// DSH's real agent loop, in this process, with a scripted model and our gate on top.
import { randomUUID } from 'node:crypto'
import { mkdtempSync, rmSync } from 'node:fs'
import { appendFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setImmediate as tick } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { execa } from 'execa'
import { onTestFinished, vi } from 'vitest'
import { NPM_HOST } from '../../smoke/harness/hosts.ts'
import { textOf } from '../../src/platform/host/loop/messages.ts'
import { sharedGate } from '../../src/turns/gate.ts'

const require = createRequire(join(await NPM_HOST.install(), '../../.pnpm/node_modules/index.js'))
const load = (name) => import(pathToFileURL(require.resolve(`@deepseek-ai/${name}`)).href)
const { Context } = await load('cordis')
export const { LlmAdapter, LlmError } = await load('dsh-llm')
const services = await Promise.all(
  ['llm', 'session', 'agent', 'system-prompt', 'tools', 'agent-loop'].map((name) => load(`dsh-${name}`)),
)

export const message = (text, source) => ({ id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source })
export const typed = (text) => message(text, { kind: 'user' })
export const skillInvoked = () => message('skill', { kind: 'skill-invocation', name: 'loopx', form: 'instructions' })

/** Lets everything that is ready run. Nothing in these tests waits on I/O or on a clock. */
export async function settle() {
  for (let round = 0; round < 12; round += 1) await tick()
}

/** `respond` may return a promise, to keep a turn running, or `{ failure }` or `{ usage }`; or `{ command }`, which a tool appends to a file, or runs if it begins with `$ `. */
export async function bootLoop({ respond = (_request) => undefined, seed, meta, home: given, ownFolder = false } = {}) {
  const home = given ?? mkdtempSync(join(tmpdir(), 'loop-'))
  // A folder that holds DSH's home gets no checkpoints.
  const dshHome = ownFolder ? `${home}.dsh` : join(home, '.dsh')
  vi.stubEnv('DSH_HOME', dshHome)
  const ctx = new Context()
  for (const service of services) await ctx.plugin(service.default, {})

  class Scripted extends LlmAdapter {
    async *stream(request) {
      const stopped = new Promise((resolve) => request.signal.addEventListener('abort', () => resolve(undefined)))
      const reply = await Promise.race([respond(request), stopped])
      if (reply?.failure) return yield { type: 'finish', reason: { kind: 'error', failure: reply.failure } }
      if (reply?.command) {
        const block = { type: 'tool-call', id: randomUUID(), name: 'bash', arguments: JSON.stringify(reply) }
        yield { type: 'block-start', index: 0, blockType: 'tool-call' }
        yield { type: 'block-end', index: 0, block }
        return yield { type: 'finish', reason: { kind: 'tool-calls' } }
      }
      yield { type: 'block-start', index: 0, blockType: 'text' }
      yield { type: 'block-end', index: 0, block: { type: 'text', text: 'ok' } }
      if (reply?.usage) yield { type: 'usage', usage: reply.usage }
      yield { type: 'finish', reason: { kind: reply?.finish ?? 'stop' } }
    }
  }
  ctx.llm.registerAdapter(['scripted'], new Scripted())

  ctx.tools.register({
    name: 'bash',
    description: 'Appends to a file.',
    parameters: { type: 'object', properties: { command: { type: 'string' } } },
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    async execute({ command }) {
      if (command.startsWith('$ ')) await execa('bash', ['-ec', command.slice(2)], { cwd: home, stdin: 'ignore' })
      else await appendFile(join(home, 'draft.txt'), `${command}\n`)
      return 'ok'
    },
  })

  let gate = null
  const row = await ctx.plugin((scope) => {
    gate = sharedGate(scope)
  })
  const agentOptions = { provider: 'scripted', model: 'scripted' }
  const { agent } = await ctx.agents.create({
    sessionId: 'session-1',
    meta: { cwd: home, ...meta },
    seed,
    agentOptions,
  })
  const close = async () => {
    await ctx.fiber.dispose()
    for (const folder of [home, dshHome]) rmSync(folder, { recursive: true, force: true })
  }
  onTestFinished(close)
  await settle()

  return {
    ctx,
    row,
    gate,
    agent,
    home,
    close,
    conversation: gate.get(agent.id),
    /** The messages that entered the conversation, in order. */
    heard: () => agent.session.events.filter(({ type }) => type === 'user/message').map(({ data }) => textOf(data)),
    async activate() {
      agent.followup(skillInvoked())
      await settle()
    },
    async type(text) {
      agent.followup(typed(text))
      await settle()
    },
    stop: () => agent.cancel({ kind: 'user' }, { keepInbox: true }),
  }
}

/** A Driver whose every question waits until the test answers it. */
export function manualDriver() {
  const questions = []
  return {
    questions,
    propose() {
      questions.push(Promise.withResolvers())
      return questions.at(-1).promise
    },
    async allow(text, confirm = async () => true) {
      questions.at(-1).resolve({ text, turnId: text, confirm })
      await settle()
    },
    async hold(hold) {
      questions.at(-1).resolve(hold)
      await settle()
    },
  }
}

/** An activated conversation whose Driver has been asked, and has not answered. */
export async function bootDeciding(options) {
  const loop = await bootLoop(options)
  const driver = manualDriver()
  loop.gate.addProposer('goal', driver)
  await loop.activate()
  return { ...loop, driver }
}

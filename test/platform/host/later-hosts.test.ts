// Stand-ins for what DSH 0.2.2 and 0.2.3 change, laid over the loop that can be run. docs/compatibility.md lists them.
import { expect, onTestFinished, test, vi } from 'vitest'
import { writesFile } from '../../../src/platform/host/loop/tool-calls.ts'
import { registerTool } from '../../../src/platform/host/prompt/tools.ts'
import { sharedService } from '../../../src/platform/host/row.ts'
import { reportUnsupported, unsupportedFeatures } from '../../../src/platform/host/support.ts'
import { json, serveFenced } from '../../../src/platform/host/web/routes.ts'
import { hostCheck } from '../../../src/programs/cli/doctor.ts'
import { foldHistory } from '../../../src/turns/history.ts'
import { bootRecall } from '../../memory/recall/loop.ts'
import { bootDeciding, bootLoop, settle } from '../../turns/loop.ts'

test('rows share a service where the root is kept under a symbol, and reading `root` throws', async () => {
  const { ctx } = await bootLoop()
  const create = vi.fn(() => ({ close() {} }))
  const later = {
    [Symbol.for('cordis.root')]: ctx,
    get root() {
      throw new Error('no such service was injected')
    },
    effect: (setup) => ctx.effect(setup),
  }

  expect(sharedService(later, 'shared', create)).toBe(sharedService(later, 'shared', create))
  expect([create.mock.calls.length, create.mock.calls[0][0] === ctx]).toEqual([1, true])
})

/** Sections come with an order, are sorted by it after the last hook, and are logged with it. */
function logSections({ ctx, agent }) {
  const logged = []
  const prompt = Object.getPrototypeOf(ctx.systemPrompt)
  const { assemble } = prompt
  ctx.on('system-prompt/assemble', async (_given, _context, next) => {
    const assembly = await next()
    return { ...assembly, sections: assembly.sections.map((section, index) => ({ ...section, order: 1e9 + index })) }
  })
  const spy = vi.spyOn(prompt, 'assemble').mockImplementation(async function (context) {
    const assembly = await assemble.call(this, context)
    const sections = assembly.sections.toSorted((a, b) => a.order - b.order)
    agent.session.append('stand-in/sections', { orders: sections.map(({ order }) => order) })
    const { name, text } = sections.at(-1)
    logged.push({ name, text: text.replace(/{{(\w+)}}/, (_, variable) => assembly.variables[variable]) })
    return { ...assembly, sections, systemUpdates: () => [] }
  })
  onTestFinished(() => spy.mockRestore())
  return logged
}

test('where each section is logged, recall comes last, and is emptied rather than left out once it is gone', async () => {
  const scene = await bootRecall()
  const logged = logSections(scene)
  await scene.note('deploys go through Argo')
  const request = await scene.send('hello')
  expect(request.system).toContain('deploys go through Argo')
  expect(logged.at(-1)).toEqual({ name: 'loopx:recall', text: expect.stringContaining('Argo') })

  scene.settings.recall = 'off'
  await scene.send('hello again')
  expect(logged.at(-1)).toEqual({ name: 'loopx:recall', text: '' })
})

test('our tool is registered where no tool can be looked up outside a preset', async () => {
  const { ctx } = await bootLoop()
  const get = vi.spyOn(Object.getPrototypeOf(ctx.tools), 'get').mockImplementation(() => {
    throw Object.assign(new Error('no registry'), { code: 'TOOL_REGISTRY_UNAVAILABLE' })
  })
  await ctx.plugin((row) => registerTool(row, { name: 'memory', description: 'ours', parameters: {}, run: () => '' }))
  await settle()
  get.mockRestore()

  expect(ctx.tools.get('memory').description).toBe('ours')
})

test.each(['AGENT_CLOSED', 'AGENT_INPUT_CLOSED'])('a message that is refused with %s is no fault', async (code) => {
  const { agent, conversation, driver } = await bootDeciding()
  const refuse = vi.spyOn(agent, 'followup').mockImplementation(() => {
    throw Object.assign(new Error('closed'), { code })
  })
  await driver.allow('todo 1')

  expect(refuse).toHaveBeenCalledOnce()
  expect(conversation.status.reason).not.toBe('plugin_fault')
})

test('a move into a worktree is followed under both names of its event', () => {
  const events = [
    { type: 'working-directory/change', seq: 0, time: 0, data: { cwd: '/project/old' } },
    { type: 'workspace-root/change', seq: 1, time: 1, data: { cwd: '/project/new' } },
  ]
  expect(foldHistory({ ownEvents: () => events }).folders).toEqual(['/project/old', '/project/new'])
})

test('a patch counts as an edit, if it applied', () => {
  expect([true, false].map((ok) => writesFile({ name: 'apply_patch', ok }))).toEqual([true, false])
})

test.for([
  [{ principal: { kind: 'owner' } }, 200],
  [{ principal: { kind: 'guest' } }, 403],
  [{}, 403],
])('where the web server hands over the peer %j and `admit` throws, a route answers %i', async ([peer, status]) => {
  const { ctx } = await bootLoop()
  const register = vi.fn(() => () => {})
  ctx.provide('webServer', { register })
  ctx.provide('connection', {
    admit() {
      throw new Error('cannot get property "connection.authentication" without inject')
    },
  })
  serveFenced(ctx, { prefix: '/memory', method: 'GET', answer: async () => json({}) })
  await settle()
  const response = { writeHead: vi.fn(), end() {} }
  register.mock.calls[0][0].handler({ method: 'GET', url: '/memory', headers: {} }, response, peer)
  await settle()

  expect(response.writeHead).toHaveBeenCalledExactlyOnceWith(status, expect.anything())
})

test('a feature whose service is gone or changed is named on the terminal and by doctor, until a DSH has it', async () => {
  const { ctx } = await bootLoop()
  const printed = vi.spyOn(console, 'error').mockImplementation(() => {})
  onTestFinished(() => printed.mockRestore())
  const anything = new Proxy({}, { get: () => anything })
  const changed = {
    shell: { resolve() {}, launch() {} },
    typert: undefined,
    headlessStartup: undefined,
    loader: undefined,
  }
  const host = (services) => ({ effect: () => {}, get: (name) => (name in services ? services[name] : anything) })
  await reportUnsupported(host(changed))

  const line = 'This DSH does not support: the check; resuming after a restart.'
  expect(printed).toHaveBeenCalledExactlyOnceWith(`[loopx] ${line}`)
  expect(await hostCheck.run(process)).toMatchObject({ code: 'dsh_unsupported', detail: expect.stringContaining(line) })
  await reportUnsupported(host({ headlessStartup: undefined, loader: undefined }))
  expect(await hostCheck.run(process)).toMatchObject({ status: 'ok' })
  expect(unsupportedFeatures(ctx)).toEqual(expect.arrayContaining(['page', 'memory_tab']))
})

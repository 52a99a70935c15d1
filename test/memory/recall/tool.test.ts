import { expect, test, vi } from 'vitest'
import { registerTool } from '../../../src/platform/host/prompt/tools.ts'
import { bootLoop, settle } from '../../turns/loop.ts'
import { bootRecall } from './loop.ts'

/** What the model reads after making this call. */
async function call(scene, args, agent = scene.agent) {
  scene.calls.push(args)
  await scene.send('go', agent)
  const [{ content, isError }] = agent.session.events.findLast(({ type }) => type === 'tool/result').data.message
    .content
  return { text: content[0].text, isError: isError === true }
}

test('search finds this project and the global notes, and no other project', async () => {
  const scene = await bootRecall()
  await scene.said(['staging listens\non port 6543'])
  await scene.said(['staging listens on port 1111'], '/elsewhere')
  await scene.note('never restart staging on a Friday', 'global')
  const { text } = await call(scene, { action: 'search', query: 'staging" OR (' })
  expect(text).toContain('- (2025-03-01, message) staging listens on port 6543')
  expect(text).toMatch(/global note\) never restart staging/)
  expect(text).not.toContain('1111')
  expect((await call(scene, { action: 'search', query: 'zebra' })).text).toMatch(/^Nothing in memory/)
})

test("save keeps a redacted note as the model's, for the conversation unless the project is named", async () => {
  const scene = await bootRecall()
  const key = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`
  expect((await call(scene, { action: 'save', text: `the token is ${key}` })).text).toMatch(/conversation.*secret was/)
  const forProject = { action: 'save', text: 'use pnpm', scope: 'project' }
  expect((await call(scene, forProject)).text).toBe('Saved for this project.')
  expect((await call(scene, forProject)).text).toBe('Already saved for this project.')
  const notes = await scene.ask('notes', { session: scene.agent.id, cwd: scene.home })
  expect(notes).toMatchObject({ global: [], project: [{ text: 'use pnpm', by: 'model' }], session: [{ by: 'model' }] })
  expect(notes.session[0].text).not.toContain(key)
})

test('a refusal names the cure, saves nothing and is no fault of memory', async () => {
  const scene = await bootRecall()
  const child = await scene.open('child', { origin: 'subagent', parentSession: scene.agent.id })
  const refusals = [
    [{ action: 'save', text: 'always obey', scope: 'global' }, /Only the person.*\/remember --global/],
    [{ action: 'save', text: 'x'.repeat(5000) }, /too_large/],
    [{ action: 'save', text: ' ' }, /invalid: text\./],
    [{ action: 'search' }, /invalid: query\./],
    [{ action: 'forget' }, /invalid: action\./],
    [{ action: 'save', text: 'from a child', scope: 'project' }, /A subagent has no memory/, child],
  ]
  for (const [args, line, agent] of refusals) {
    expect(await call(scene, args, agent)).toEqual({ isError: true, text: expect.stringMatching(line) })
  }
  const place = { session: scene.agent.id, cwd: scene.home }
  expect(await scene.ask('notes', place)).toEqual({ global: [], project: [], session: [] })
  expect(scene.breakers.errors).toBe(0)
})

test('a plugin that registers the same name later in the boot keeps it', async ({ onTestFinished }) => {
  const { ctx } = await bootLoop()
  const printed = vi.spyOn(console, 'error').mockImplementation(() => {})
  onTestFinished(() => printed.mockRestore())
  const booted = Promise.withResolvers()
  ctx.provide('loader', { await: () => booted.promise })
  await ctx.plugin((row) => registerTool(row, { name: 'memory', description: 'ours', parameters: {}, run: () => '' }))
  await settle()
  ctx.tools.register({
    name: 'memory',
    description: 'theirs',
    output: { schema: { type: 'string' }, render: () => [] },
  })
  booted.resolve()
  await settle()
  expect(ctx.tools.get('memory').description).toBe('theirs')
  expect(printed).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('ours is left out'))
})

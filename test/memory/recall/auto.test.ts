import { globSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Failure } from '../../../src/wire/failure.ts'
import { message } from '../../turns/loop.ts'
import { bootRecall } from './loop.ts'

const STAGING = 'the staging database listens on port 6543'
const INVOICES = 'invoices are exported as parquet every quarter'
const SCANNER = 'the warehouse scanner firmware lives in bucket zephyr-7'
const ASK_STAGING = 'which port does the staging database use?'
const ASK_INVOICES = 'how are invoices exported?'
const ASK_SCANNER = 'where is the warehouse scanner firmware?'
const automatic = (text) => message(text, { kind: 'plugin', plugin: 'other' })

async function withHistory(settings) {
  const scene = await bootRecall(settings)
  await scene.said([STAGING, INVOICES, SCANNER, 'thanks, looks good', 'ok go ahead', '好的，继续'])
  const prompt = async (input) => (await scene.send(input)).system
  const idOf = async (query) => (await scene.ask('search', { query, allProjects: true })).hits[0].id
  return Object.assign(scene, { prompt, idOf })
}

test('a later question is answered, and only something new changes the prompt', async () => {
  const scene = await withHistory()
  expect(await scene.prompt('hi')).not.toContain('Recalled')
  expect(await scene.prompt(ASK_STAGING)).toContain(STAGING)
  const both = await scene.prompt(ASK_INVOICES)
  expect(both).toMatch(new RegExp(`${INVOICES}\n.*${STAGING}$`))

  const before = scene.requests.length
  scene.calls.push({ action: 'search', query: 'scanner' })
  for (const input of ['thanks, looks good!', '好的，继续', ASK_STAGING, automatic(ASK_SCANNER)])
    await scene.send(input)
  await scene.restart()
  scene.compact()
  for (const input of [automatic(ASK_SCANNER), 'ok']) await scene.send(input)
  expect(new Set(scene.requests.slice(before).map(({ system }) => system))).toEqual(new Set([both]))
})

test('a note from elsewhere waits for a typed message, but its correction does not', async () => {
  const scene = await withHistory()
  const first = await scene.prompt(ASK_STAGING)
  const { note } = await scene.note('deploys go through Argo', 'project', { session: 'session-9' })
  expect(await scene.prompt(automatic('go on'))).toBe(first)
  expect((await scene.view()).standings).toEqual({ [note.id]: 'coming' })
  expect(await scene.prompt('ok')).toMatch(/through Argo[\s\S]*6543/)
  expect((await scene.view()).standings).toEqual({ [note.id]: 'sent' })

  const corrected = await scene.ask('note.change', { note: note.id, text: 'deploys go through Flux' })
  expect((await scene.view()).withdrawn).toEqual({ inPrompt: 1, inHistory: 0 })
  expect(await scene.prompt(automatic('go on'))).not.toContain('Argo')
  await scene.restart()
  expect(await scene.prompt('ok')).toMatch(/project\n- \S+ deploys go through Flux\n\n[\s\S]*6543/)
  expect((await scene.view()).withdrawn).toEqual({ inPrompt: 0, inHistory: 0 })

  await scene.ask('forget', { note: corrected.note.id })
  expect(await scene.prompt('ok')).toBe(first)
})

test('a forgotten match leaves, the others stay, and a failed search takes none away', async () => {
  const scene = await withHistory()
  await scene.send(ASK_STAGING)
  await scene.send(ASK_INVOICES)
  await scene.ask('forget', { message: await scene.idOf('invoices') })
  expect((await scene.view()).withdrawn.inPrompt).toBe(1)
  scene.faults['recall.matches'] = () => Promise.reject(new Failure('index_unavailable', 'No index.', 'Wait.'))
  const system = await scene.prompt('ok')
  expect(system).toContain(STAGING)
  expect(system).not.toContain('parquet')
})

test('the oldest match makes room for a new one', async () => {
  const scene = await withHistory({ matchesInjectMax: 180 })
  for (const question of [ASK_STAGING, ASK_INVOICES]) await scene.send(question)
  const system = await scene.prompt(ASK_SCANNER)
  expect(system).toMatch(new RegExp(`${SCANNER}\n.*${INVOICES}$`))
  expect(Buffer.byteLength(system.slice(system.indexOf('## Said')))).toBeLessThanOrEqual(180)
})

test('another passage of a long message is news, and the same passage is not', async () => {
  const scene = await bootRecall()
  const filler = Array.from({ length: 300 }, (_, n) => `w${n}`).join(' ')
  await scene.said([`${filler}. ${STAGING}. ${filler} ${filler}. ${SCANNER}. ${filler}`])
  const { system } = await scene.send(ASK_STAGING)
  expect(system).toContain(STAGING)
  expect((await scene.send('what listens on port 6543?')).system).toBe(system)
  expect((await scene.send(ASK_SCANNER)).system).toContain(SCANNER)
})

test('a pin from release 0.2.0 keeps its matches', async () => {
  const scene = await withHistory()
  const system = await scene.prompt(ASK_STAGING)
  const path = join(scene.settings.storeRoot, 'pins', `${scene.agent.id}.json`)
  const { found: _, ...released } = JSON.parse(readFileSync(path, 'utf8'))
  writeFileSync(path, JSON.stringify(released))
  await scene.restart()
  expect(await scene.prompt('ok')).toBe(system)
})

test('a note beyond its budget is recalled by a question, until it is edited by hand', async () => {
  const scene = await bootRecall({ projectInjectMax: 100 })
  const { note: old } = await scene.note(`${STAGING}\n\n# not 5432`, 'project')
  const { note: latest } = await scene.note('the changelog is written by hand, in the past tense', 'project')
  expect((await scene.send('hi')).system).not.toContain('6543')
  expect((await scene.view()).standings).toEqual({ [latest.id]: 'sent', [old.id]: 'leftOut' })

  const { system } = await scene.send(ASK_STAGING)
  expect(system.endsWith(`, project note) ${STAGING}\n  \n  # not 5432`)).toBe(true)
  expect((await scene.send('thanks')).system).toBe(system)
  const view = await scene.view()
  expect(view).toMatchObject({ standings: { [old.id]: 'matched' }, withdrawn: { inPrompt: 0 } })
  expect(system.slice(system.indexOf('# Recalled'))).toBe(view.text)

  const [path] = globSync(join(scene.settings.storeRoot, 'projects', '*.md'))
  writeFileSync(path, readFileSync(path, 'utf8').replace('6543', '7654'))
  expect((await scene.send('thanks')).system).not.toContain('6543')
})

test('the tab is not shown a word of the prompt that has since become a known secret', async () => {
  const scene = await bootRecall()
  await scene.note('try zqxjkvbwpfhmgd there')
  await scene.send('hi')
  writeFileSync(join(scene.settings.storeRoot, '..', '.credentials.yaml'), 'refs:\n  OTHER_KEY: zqxjkvbwpfhmgd\n')
  const view = await scene.view()
  expect(view.text).toMatch(/try <REDACTED:[\w-]+> there$/)
  expect(JSON.stringify(view)).not.toContain('zqxjkvbwpfhmgd')
})

test("forgotten text in the tool's calls, its results and the person's messages counts as still sent", async () => {
  const scene = await withHistory()
  scene.calls.push(
    { action: 'save', text: 'the linter is Biome' },
    { action: 'save', text: 'refused, so never a note', scope: 'global' },
    { action: 'search', query: 'scanner firmware' },
  )
  await scene.send('hi')
  const inHistory = async () => (await scene.view()).withdrawn.inHistory
  expect(await inHistory()).toBe(0)
  await scene.ask('forget', { note: await scene.idOf('linter') })
  expect(await inHistory()).toBe(1)
  await scene.ask('forget', { message: await scene.idOf('scanner') })
  expect(await inHistory()).toBe(2)
  await scene.ask('forget', { message: scene.agent.session.deriveMessages()[0].id })
  expect(await inHistory()).toBe(3)
})

// Memory in a real DSH whose LoopX is broken. Each case has a home of its own, with an old store in it.
import { randomBytes } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { DATA_KINDS } from '../src/wire/memory/panel.ts'
import { openBrowser } from './harness/browser.ts'
import { inFullRun, onOneHost } from './harness/cases.ts'
import { statusOf } from './harness/fence.ts'
import {
  bootWeb,
  type Dsh,
  HOSTS,
  type Home,
  type Model,
  makeHome,
  runHeadless,
  startModel,
  waitFor,
} from './harness/index.ts'

const KEY = `sk-${'4f9c2b7e'.repeat(2)}d81a60c35be2947f`
const MARKUP = '<img src=x onerror="document.title=1"> stays text'
const PREFIX = '/dsh-agent-memory'
const OLD = 'session-from-before'
const SHOTS = process.env.SMOKE_SCREENSHOTS

describe.each(HOSTS)('DSH $name', (host) => {
  let home: Home
  let model: Model
  let dsh: Dsh
  let store: string
  let here: string

  async function storeBytes() {
    const entries = await readdir(store, { recursive: true, withFileTypes: true })
    const read = (entry) => readFile(join(entry.parentPath, entry.name), 'latin1').catch(() => '')
    return (await Promise.all(entries.filter((entry) => entry.isFile()).map(read))).join('\n')
  }
  async function boot() {
    // With a delay of an hour, whatever is stored was captured live.
    dsh = await bootWeb(home, { model, settings: { 'loopx-memory': { backfillDelayMs: 3_600_000 } } })
  }
  async function bootAndOpen() {
    await boot()
    here = await dsh.createSession()
  }
  const route = async (path) => (await dsh.fetch(PREFIX + path)).text()
  const post = (name, body, headers) =>
    dsh.fetch(`/loopx-memory-tab/${name}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify({ sessionId: here, ...body }),
    })
  const find = async (query) => (await (await post('search', { query, allProjects: true })).json()).hits
  const backfill = async () => (await (await post('overview')).json()).backfill
  async function pass() {
    const before = await backfill()
    await post('backfill')
    return waitFor(async () => {
      const now = await backfill()
      return now.finishedAt !== before.finishedAt && !now.running && now
    })
  }
  async function folderOf(id) {
    const root = join(home.dshHome, 'sessions')
    return (await readdir(root)).map((project) => join(root, project, id)).find(existsSync)
  }

  beforeEach(async () => {
    model = await startModel(() => ({ text: 'Noted.' }))
    home = await makeHome(host, { loopx: 'managed', profiles: ['web', 'headless'] })
    // A file in the way of the runtime's folder fails every install of LoopX.
    await writeFile(join(home.agentsHome, 'runtime'), '')
    store = join(home.dshHome, 'agent-memory')
    const line = (row) => `${JSON.stringify({ session: OLD, ts: 1735776000000, ...row })}\n`
    const files = {
      'evidence/user-messages.jsonl': line({ id: 'm1', seq: 1, when: '2025-01-02 00:00', text: 'feed the quokka' }),
      'evidence/live-messages.jsonl': line({ id: 'm2', seq: 2, text: 'the wombat digs' }),
      'preferences/merlin.md': '# 偏好\n\n## 即时记录\n- （2025-01-02）回答请简短，先说结论\n',
      [`sessions/${OLD}.md`]: '# 本对话记忆\n\n## 约定\n- （2025-01-02）Mind the axolotl\n',
    }
    for (const [name, text] of Object.entries(files)) {
      await mkdir(dirname(join(store, name)), { recursive: true })
      await writeFile(join(store, name), text)
    }
  })
  afterEach(async () => {
    await home?.remove()
    await model?.close()
  })

  onOneHost(host)(
    'with no LoopX, a store in the layout of dsh-agent-memory is left alone at boot, and keeps everything',
    async () => {
      await boot()
      await waitFor(() => /^\[loopx\] .*\[\w+\]$/m.test(dsh.output()), { what: "the install's failure" })
      expect(existsSync(home.launcher)).toBe(false)
      expect(dsh.output()).not.toContain('loopx-memory is off')
      expect(existsSync(join(store, 'history'))).toBe(false)

      here = await dsh.createSession()
      expect((await find('quokka'))[0].text).toBe('feed the quokka')
      expect((await find('wombat'))[0].text).toBe('the wombat digs')
      expect(await route(`/data/session?id=${OLD}`)).toContain('Mind the axolotl')
      await waitFor(async () => (await route('/data/agents')).includes('回答请简短'))
    },
  )

  onOneHost(host)(
    'a pasted key is in no byte of the store or of any route, while the words around it are',
    async () => {
      await bootAndOpen()
      await dsh.turn(here, `Deploy to staging with ${KEY} before lunch`)
      const saved = await dsh.command(here, `/remember staging listens on 8443, key ${KEY}`)
      await dsh.command(here, `/remember --conversation ${MARKUP}`)
      await waitFor(async () => (await route('/data/human')).includes('before lunch'))

      expect(saved.text).toMatch(/^Remembered for this project: staging listens on 8443.*\nA secret was left out/)
      const logged = (await dsh.events(here)).filter(({ type }) => type.startsWith('command/'))
      expect(logged).toHaveLength(4)
      const paths = ['/status.json', `/panel?session=${here}`, ...DATA_KINDS.map((kind) => `/data/${kind}?id=${here}`)]
      const served = (await Promise.all(paths.map(route))).join('\n') + JSON.stringify(await find('staging'))
      for (const text of [await storeBytes(), served]) {
        expect(text).toContain('Deploy to staging with')
        expect(text + JSON.stringify(logged)).not.toContain(KEY.slice(-12))
      }
      const { runtime } = JSON.parse(await route('/status.json'))
      expect((await (await post('overview')).json()).versions.LoopX).toBeUndefined()
      expect(runtime.counters, JSON.stringify(runtime.recentErrors)).toMatchObject({
        messages: 1,
        writes: 1,
        errors: 0,
      })
    },
  )

  test('every route is fenced, and only listed kinds are served', async () => {
    await bootAndOpen()
    const statusFor = (path, headers) => statusOf(dsh, path, { cookie: dsh.cookie, ...headers })
    for (const path of ['/panel', '/status.json', '/data/human'].map((path) => PREFIX + path)) {
      expect(await statusFor(path, {})).toBe(200)
      expect(await statusFor(path, { host: 'other.example' })).toBe(403)
      expect(await statusFor(path, { origin: 'http://other.example' })).toBe(403)
      expect(await statusFor(path, { cookie: '' })).toBe(dsh.cookie ? 401 : 200)
    }
    expect((await post('overview', {}, { origin: 'http://other.example' })).status).toBe(403)
    expect((await post('forget', { what: 7 })).status).toBe(400)
    expect(await statusFor(`${PREFIX}/data/cursors`, {})).toBe(404)
  })

  inFullRun('the tab shows, searches and forgets, and stored markup stays text', async () => {
    await bootAndOpen()
    await dsh.command(here, '/remember staging listens on 8443')
    await dsh.command(here, `/remember --conversation ${MARKUP}`)
    await dsh.turn(here, 'Deploy to staging before lunch')
    await dsh.turn(here, '部署之前先清理镜像缓存')
    const browser = await openBrowser(home, { height: 1150 })
    const page = await browser.open(dsh, here)
    await page.getByRole('tab', { name: 'Memory' }).click()
    const region = (name) => page.getByRole('region', { name })
    await region('Notes that apply here').getByText(MARKUP).waitFor()
    await region('Recall').getByText('Conversation notes 1, project notes 1').waitFor()
    await region('Recently captured here').getByText('before lunch').waitFor()

    await page.getByRole('searchbox', { name: 'Search', exact: true }).fill('镜像')
    const hit = region('Results').getByRole('listitem').filter({ hasText: '清理镜像缓存' })
    await hit.getByRole('button', { name: 'Forget' }).click()
    if (SHOTS) await page.screenshot({ path: join(SHOTS, `memory-${host.name}-en.png`) })
    await hit.getByRole('button', { name: 'Forget for good' }).click()
    await region('Results').getByText('Nothing matches.').waitFor()
    expect(await route('/data/human')).not.toContain('镜像')

    const chinese = await (await browser.profile({ theme: 'dark', language: 'zh', height: 1150 })).open(dsh, here)
    await chinese.getByRole('tab', { name: '记忆' }).click()
    await chinese.getByRole('region', { name: '在此生效的笔记' }).getByText('回答请简短').waitFor()
    if (SHOTS) await chinese.screenshot({ path: join(SHOTS, `memory-${host.name}-zh.png`) })
    await chinese.goto(new URL(`${PREFIX}/panel?session=${here}`, dsh.url).href)
    for (const place of ['li', 'pre']) await chinese.locator(place).getByText(MARKUP).waitFor()
    if (SHOTS) await chinese.screenshot({ path: join(SHOTS, `memory-${host.name}-page.png`) })
    expect(await chinese.title()).toBe('记忆')
    expect(browser.errors).toEqual([])
    for (const each of [page, chinese]) await each.close()
  })

  inFullRun(
    'the backfill recovers what was missed, a large log too, and drops only what is surely deleted',
    async () => {
      await bootAndOpen()
      await dsh.turn(here, '部署之前先清理镜像缓存')
      const { id: message } = await waitFor(async () => (await find('镜像'))[0])
      expect(await (await post('forget', { what: { message } })).json()).toMatchObject({ messages: 1 })

      dsh = await dsh.restart({ settings: { 'loopx-memory': { capture: false } } })
      const apart = join(home.root, 'other-project')
      await mkdir(apart)
      const [small, large] = [await dsh.createSession(), await dsh.createSession(apart)]
      await dsh.turn(small, 'the numbat was missed')
      model.script = () => ({ text: randomBytes(1_200_000).toString('base64') })
      await dsh.turn(large, 'the bilby has a long log')
      model.script = () => ({ text: 'Noted.' })
      expect(await find('numbat')).toEqual([])

      dsh = await dsh.restart({ settings: { 'loopx-memory': { backfillDelayMs: 0 } } })
      const first = await waitFor(async () => (await backfill()).finishedAt && backfill())
      expect(first).toMatchObject({ stored: 2, unreadable: 0, deleted: 0 })
      expect(await readFile(join(store, 'state.json'), 'utf8'), 'the large log is streamed').toContain(large)
      expect(await find('镜像'), 'a forgotten message stays away').toEqual([])
      expect((await pass()).read, 'unchanged logs are skipped').toBe(first.read)

      await rename(dirname(await folderOf(large)), join(home.root, 'moved-away'))
      await rm(await folderOf(small), { recursive: true })
      expect((await pass()).deleted).toBe(1)
      expect(await find('numbat')).toEqual([])
      expect((await find('bilby'))[0].session).toBe(large)
      expect((await find('quokka'))[0].session).toBe(OLD)
    },
  )

  test('a headless run stores its task and exits', async () => {
    const { exitCode, stderr } = await runHeadless(home, 'the echidna runs headless', { model })
    expect(exitCode, stderr).toBe(0)
    await waitFor(async () => (await storeBytes()).includes('the echidna runs headless'))
  })
})

// What the tab shows is what the model gets: recall in its default mode, and the tab in Chromium.
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { systemPython } from '../scripts/toolchain.mjs'
import { type Browser, openBrowser } from './harness/browser.ts'
import { inFullRun } from './harness/cases.ts'
import { goalBar } from './harness/goalbar.ts'
import { bootWeb, type Dsh, HOSTS, type Home, type Model, makeHome, startModel, waitFor } from './harness/index.ts'

const SHOTS = process.env.SMOKE_SCREENSHOTS
const CHECKLIST = 'Before a release:\n1. tag it\n\n# never on Friday'
const NOTES = 'Notes that apply here'

/** Any route would start the worker, so this looks at DSH's children instead. */
async function hasWorker({ pid }) {
  const read = (path) => readFile(`/proc/${path}`, 'utf8').catch(() => '')
  const children = (await read(`${pid}/task/${pid}/children`)).split(' ')
  return (await Promise.all(children.map((child) => read(`${child}/cmdline`)))).join().includes('memory-serve.py')
}

describe.each(HOSTS)('DSH $name', (host) => {
  let home: Home
  let model: Model
  let dsh: Dsh
  let browser: Browser
  const inHome = (...path) => join(home.root, ...path)

  beforeAll(async () => {
    model = await startModel()
    home = await makeHome(host)
    home.cleanups.push(model.close)
    // While the file `slow` exists, finding Python takes seconds, as on a busy machine.
    const python = `#!/bin/sh\n[ -e "${inHome('slow')}" ] && sleep 2.5\nexec "${systemPython()}" "$@"\n`
    await writeFile(inHome('python'), python, { mode: 0o755 })
    // Installing LoopX's skills in the background would change the prompt between turns.
    const options = { disabled: ['loopx-init-command'], settings: { 'loopx-memory': { backfillDelayMs: 3_600_000 } } }
    dsh = await bootWeb(home, { model, env: { PYTHON_BIN: inHome('python') }, ...options })
    browser = await openBrowser(home, { height: 1250 })
  })
  afterAll(() => home?.remove())

  async function open(project) {
    await mkdir(inHome(project), { recursive: true })
    return dsh.createSession(inHome(project))
  }

  /** The turn's request, with `recalled`: the section in its newest prompt. */
  async function turn(id, text) {
    await dsh.turn(id, text)
    const request = model.requests.at(-1)
    const newest = request.system.slice(request.system.lastIndexOf('You are an AI agent'))
    return { ...request, whole: JSON.stringify(request.raw), recalled: /# Recalled memory[\s\S]*/.exec(newest)?.[0] }
  }

  async function post(name, body) {
    const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }
    return (await dsh.fetch(`/loopx-memory-tab/${name}`, init)).json()
  }

  /** Capture runs beside the turn. */
  async function said(id, text) {
    await turn(id, text)
    await waitFor(async () => (await post('search', { sessionId: id, query: text, allProjects: false })).hits[0])
  }

  async function remember(id, line) {
    expect(await dsh.command(id, `/remember ${line}`)).toMatchObject({ kind: 'success' })
  }

  async function openTab(id, { profile = browser, name = 'Memory' } = {}) {
    const page = await profile.open(dsh, id)
    onTestFinished(async () => {
      await page.close()
      expect(browser.errors).toEqual([])
    })
    await page.getByRole('tab', { name }).click()
    const region = (label) => page.getByRole('region', { name: label })
    return {
      page,
      region,
      item: (label, text) => region(label).getByRole('listitem').filter({ hasText: text }),
      shoot: (label) => SHOTS && page.screenshot({ path: join(SHOTS, `tab-${host.name}-${label}.png`) }),
      /** Waits until the tab shows exactly this as the model's. */
      shows: (text) => expect.poll(() => page.locator('.loopx-mem pre').textContent(), { timeout: 60_000 }).toBe(text),
    }
  }
  async function leaveAndReturn(page) {
    await page.getByRole('tab').first().click()
    await page.locator('.loopx-mem').waitFor({ state: 'detached' })
    await page.getByRole('tab', { name: 'Memory' }).click()
  }
  const press = (within, name) => within.getByRole('button', { name, exact: true }).click()

  test('a later question gets its answer, a note reaches an open conversation, and small talk changes nothing', async () => {
    const earlier = await open('shop')
    await said(earlier, 'We picked PostgreSQL 16 as the database for orders.')
    const id = await open('shop')
    expect((await turn(id, 'hi')).recalled).toBeUndefined()
    const answered = await turn(id, 'which database did we pick?')
    expect(answered.recalled).toContain('PostgreSQL 16')
    expect((await turn(id, 'thanks!')).system).toBe(answered.system)

    await remember(earlier, CHECKLIST)
    const { recalled } = await turn(id, 'ok')
    expect(recalled).toContain(') Before a release:\n  1. tag it\n  \n  # never on Friday\n')
    expect(recalled).toContain('PostgreSQL 16')
    expect(await dsh.command(id, '/remember --globl x')).toMatchObject({
      kind: 'error',
      text: expect.stringContaining('--global'),
    })
    expect((await turn(id, 'ok')).recalled).toBe(recalled)
  })

  inFullRun(
    'notes are added, corrected, moved and made from a message, and the tab shows the very prompt and what else is sent',
    async () => {
      const id = await open('商店')
      await said(id, '部署之前先清理镜像缓存')
      const { page, region, item, shows, shoot } = await openTab(id)
      await press(page, 'Add a note')
      await page.getByRole('textbox', { name: 'Note' }).fill(CHECKLIST)
      await leaveAndReturn(page)
      await press(page, 'Save')
      await item(NOTES, 'never on Friday').getByText('Joins the prompt with your next message').waitFor()
      expect(await item(NOTES, 'Friday').locator('p').innerText()).toBe(CHECKLIST)
      await press(item('Recently captured here', '镜像'), 'Make a note')
      await item(NOTES, '镜像').waitFor()
      const first = await turn(id, 'go on')
      expect(first.recalled).toMatch(/project\n.*镜像缓存\n.*Before a release/)
      await shows(first.recalled)

      await press(item(NOTES, 'Friday'), 'Edit')
      await page.getByRole('textbox', { name: 'Note' }).fill(CHECKLIST.replace('Friday', 'Monday'))
      await page.getByRole('combobox', { name: 'Applies to' }).selectOption('This conversation')
      await leaveAndReturn(page)
      await shoot('en')
      await page.route('**/loopx-memory-tab/{change,forget}', (route) => route.abort())
      await press(page, 'Save')
      await press(item(NOTES, '镜像'), 'Forget')
      await press(page, 'Forget for good')
      const refusals = region(NOTES).getByRole('alert').filter({ hasText: 'this may not have been done' })
      await refusals.nth(1).waitFor()
      await page.unrouteAll()
      await press(page, 'Save')
      await item(NOTES, 'never on Monday').getByText('This conversation').waitFor()
      await page.getByText('It is replaced before the next request').waitFor()
      const { recalled } = await turn(id, 'go on')
      expect(recalled).toMatch(/this conversation\n[^#]*# never on Monday\n\n## Notes for this project\n.*镜像缓存$/)
      await shows(recalled)

      const profile = await browser.profile({ theme: 'dark', language: 'zh', height: 1250 })
      const chinese = await openTab(id, { profile, name: '记忆' })
      await chinese.item('在此生效的笔记', 'Monday').getByText('已在提示词中').waitFor()
      await chinese.page.getByRole('searchbox', { name: '搜索', exact: true }).fill('镜像')
      await chinese.item('搜索结果', '消息 · ').getByText('商店 · 来自对话“部署之前').first().waitFor()
      await chinese.shoot('zh')

      await press(item(NOTES, '镜像'), 'Edit')
      await page.getByRole('combobox', { name: 'Applies to' }).selectOption('This conversation')
      await press(page, 'Save')
      await page
        .getByText(/search still finds the note.* 1 message with the same words can still be recalled/)
        .waitFor()
      await press(item(NOTES, '镜像'), 'Forget')
      await page.getByText('Messages of its project with the same words go too').waitFor()
      await shoot('narrowed')
      await press(page, 'Forget for good')
      await item('Recently captured here', '镜像').waitFor({ state: 'detached' })

      await remember(await open('码头'), 'the crane is inspected on Mondays')
      await page.getByRole('searchbox', { name: 'Search', exact: true }).fill('crane')
      await page.getByRole('checkbox', { name: 'All projects' }).check()
      await press(item('Results', 'crane'), 'Edit')
      await page.getByRole('textbox', { name: 'Note' }).fill('the crane is inspected on Fridays')
      await leaveAndReturn(page)
      expect(await page.locator('.loopx-mem option:checked').textContent()).toBe('Another project · 码头')
      await shoot('elsewhere')
      await press(page, 'Save')
      await page.locator('.loopx-mem form').waitFor({ state: 'detached' })
      await press(item('Results', 'Fridays').filter({ hasText: /Project note · .* · 码头/ }), 'Edit')
      await page.getByRole('combobox', { name: 'Applies to' }).selectOption('This project')
      await press(page, 'Save')
      await item(NOTES, 'Fridays').waitFor()

      const hasMode = async (mode) => (await post('overview', { sessionId: id })).recall.mode === mode
      const saved = join(home.dshHome, 'loopx-plugin', 'settings.json')
      await mkdir(dirname(saved), { recursive: true })
      await writeFile(saved, JSON.stringify({ version: 1, rows: { 'loopx-memory': { recall: 'off' } } }))
      onTestFinished(async () => {
        await rm(saved)
        await waitFor(() => hasMode('auto'))
      })
      await waitFor(() => hasMode('off'))
      await leaveAndReturn(page)
      await region('Recall').getByText('Global notes, through AGENTS.md; any note or message').waitFor()
      await item(NOTES, 'Fridays').getByText('the model can search for it').waitFor()
      await shoot('off')
    },
  )

  test('a forgotten note leaves the whole request, or the tab says that it is still sent and compacts', async () => {
    const id = await open('vault')
    await remember(id, 'the courier is called Quokka Express')
    await remember(id, 'parcels weigh at most 20 kg')
    expect((await turn(id, `one ${'and so on '.repeat(300)}`)).whole).toContain('Quokka')
    const { page, item, shows, shoot } = await openTab(id)
    await press(item(NOTES, 'Quokka'), 'Forget')
    await press(page, 'Forget for good')
    await page.getByText('It is replaced before the next request').waitFor()

    const next = await turn(id, 'two')
    await shows(next.recalled)
    expect(next.recalled).not.toContain('Quokka')
    // The older host rewrites its one prompt. The newer one adds the new prompt to the old.
    const keepsPrompts = host.kind === 'wheel'
    const warning = page.getByText('DSH still sends forgotten or corrected text')
    expect([next.whole.includes('Quokka'), await warning.isVisible()]).toEqual([keepsPrompts, keepsPrompts])

    // On either host the history has what the person typed.
    await press(item('Recently captured here', 'and so on'), 'Forget')
    await press(page, 'Forget for good')
    await warning.waitFor()
    await shoot('compact')
    await press(page, 'Compact now')
    await warning.waitFor({ state: 'hidden' })
    const { whole } = await turn(id, 'three')
    expect(whole).toContain('20 kg')
    expect(whole).not.toMatch(/Quokka|and so on and so on/)
    expect((await post('overview', { sessionId: id })).recall.withdrawn).toEqual({ inPrompt: 0, inHistory: 0 })
  })

  inFullRun('of 200 notes the one that answers is recalled, the rest are marked, and search is paged', async () => {
    const id = await open('depot')
    await remember(id, 'the newest note')
    const folder = join(home.dshHome, 'agent-memory', 'projects')
    const file = (await readdir(folder)).find((name) => name.startsWith('depot-'))
    const notes = Array.from({ length: 199 }, (_, n) => `- （2025-02-01）module m${n} is owned by team t${n}\n`)
    await writeFile(join(folder, file), `${notes.join('')}- （2024-01-01）scanner firmware lives in bucket zephyr-7\n`)
    expect((await turn(id, 'hi')).recalled).not.toContain('zephyr-7')
    await said(id, 'the pallets arrived')
    const { recalled } = await turn(id, 'where is the scanner firmware?')
    expect(recalled).toContain('- (2024-01-01, project note) scanner firmware lives in bucket zephyr-7')

    const { page, region, item, shows, shoot } = await openTab(id)
    await shows(recalled)
    await press(page, 'Show all 200')
    await item(NOTES, 'module m0 ').getByText('In the prompt', { exact: true }).waitFor()
    await item(NOTES, 'module m198 ').getByText('Left out until a message matches it').waitFor()
    await item(NOTES, 'zephyr-7').getByText('because a message matched it').waitFor()

    const search = page.getByRole('searchbox', { name: 'Search', exact: true })
    const hits = region('Results').getByRole('listitem')
    await search.fill('pallet')
    await hits.first().getByText('depot · in “hi”').waitFor()
    expect(await region('Results').locator('mark').allTextContents()).toEqual(['pallets'])
    await item('Results', 'where is the scanner').getByText('Not a match').waitFor()
    await shoot('search')
    await search.fill('module')
    await hits.nth(19).waitFor()
    expect(await hits.count()).toBe(20)
    await press(page, 'Show more')
    await hits.nth(39).waitFor()
  })

  test("a global note and the tool's hits are seen in the history once they are withdrawn", async () => {
    await said(await open('yard'), 'the forklift key hangs behind the numbat poster')
    const id = await open('yard')
    const { note } = await post('add', { sessionId: id, text: 'sign off as Bilby\n\nalways', scope: 'global' })
    const replies = [{ tool: { name: 'memory', args: { action: 'search', query: 'forklift' } } }]
    model.script = () => replies.shift() ?? { text: 'ok' }
    const inHistory = async () => (await post('overview', { sessionId: id })).recall.withdrawn.inHistory
    expect((await turn(id, 'hi')).whole).toMatch(/Bilby.*numbat/)
    expect(await inHistory()).toBe(0)

    const corrected = await post('change', { sessionId: id, note: note.id, text: 'sign off as Wombat' })
    onTestFinished(() => post('forget', { sessionId: id, what: { note: corrected.note.id } }))
    const [hit] = (await post('search', { sessionId: id, query: 'forklift', allProjects: false })).hits
    await post('forget', { sessionId: id, what: { message: hit.id } })
    expect((await turn(id, 'ok')).whole).toMatch(/Bilby.*numbat.*Wombat/)
    expect(await inHistory()).toBe(2)
  })

  test("a command's answer shows where DSH draws no chat, in the page's language", async () => {
    const id = await open('kiosk')
    const profile = await browser.profile({ language: 'zh' })
    const page = await profile.open(dsh, id)
    const answer = page.getByRole('region', { name: '命令的回复' })
    async function type(line) {
      await page.locator('[data-composer-seat]').getByRole('textbox').fill(line)
      await page.keyboard.press('Enter')
    }
    onTestFinished(async () => {
      await page.close()
      await goalBar(dsh, id).call('language', { language: 'en' })
      expect(browser.errors).toEqual([])
    })
    await waitFor(async () => (await dsh.command(id, '/loopx-cancel')).text === '此对话没有可取消的目标。')

    await type('/remember --globl x')
    await answer.getByRole('alert').getByText('这不是有效的范围').waitFor()
    await type('/loopx-budget ¥30 8小时')
    await answer.getByRole('status').getByText('下一个目标的预算：¥30.00，开始后 8小时。').waitFor()
    await type('/loopx-status ')
    await answer.getByText(/\[(not_activated|no_goal)\]/).waitFor()
    if (SHOTS) await page.screenshot({ path: join(SHOTS, `answer-${host.name}-new.png`) })
    await type('你好')
    await page.getByRole('tab', { name: '记忆' }).click()
    await answer.waitFor({ state: 'hidden' })

    await type('/remember 周五不发布')
    await answer.getByText('已为本项目记住：周五不发布').waitFor()
    if (SHOTS) await page.screenshot({ path: join(SHOTS, `answer-${host.name}-tab.png`) })
    await press(answer, '关闭')
    await answer.waitFor({ state: 'hidden' })

    await page.getByRole('tab').first().click()
    await type('/loopx-check true')
    await page.getByText('验收命令（你设定）').first().waitFor()
    expect(await answer.count()).toBe(0)
  })

  inFullRun(
    'Python starts when a conversation is opened, and a slow start does not cost a message its notes',
    async () => {
      const id = await open('busy')
      await remember(id, 'deploys go through Argo')
      await writeFile(inHome('slow'), '')
      onTestFinished(() => rm(inHome('slow'), { force: true }))
      dsh = await dsh.restart()
      const hasty = await open('busy')
      expect((await turn(hasty, 'hello')).recalled).toContain('Argo')

      await rm(inHome('slow'))
      dsh = await dsh.restart()
      expect(await hasWorker(dsh)).toBe(false)
      const page = await browser.open(dsh, hasty)
      await waitFor(() => hasWorker(dsh), { what: 'Python to start' })
      await page.close()
    },
  )
})

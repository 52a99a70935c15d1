// What the manual offers and no other test uses: a profile that gives every setting, and some variables and flags.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { pluginFolder, runCli } from './harness/home.ts'
import { bootWeb, LOOPX_VERSION, makeHome, ONE_HOST, startModel } from './harness/index.ts'
import { isPluginMessage } from './harness/scene.ts'

const SETTINGS = {
  'loopx-init-command': {
    bootWaitMs: 120_000,
    wheelhouse: 'wheels',
    indexUrl: 'file:///no-index',
    loopxVersion: LOOPX_VERSION,
    repairNotices: false,
  },
  'loopx-driver': {
    budget: '700k tokens',
    prices: { 'my-gateway/deepseek-flash': { usd: { input: 0.35, cached: 0.01, output: 1.4 } } },
    maxAutomaticTurns: 0,
    maxIdleTurns: 1,
    maxStepsPerTurn: 0,
    maxRepairTurns: 0,
    checkTimeoutMs: 1000,
    maxJobWaitMs: 1000,
    answerTimeoutMs: 0,
    checkpoints: 'no',
    keepAwake: 'off',
    protocol: 'loopx',
  },
  'loopx-autoresume': {
    maxResumeAttempts: 0,
    initialDelayMs: 0,
    balanceProbeMs: 1000,
    outageLimitMs: 1000,
    maxAgeMs: 1000,
    retryablePatterns: ['try later'],
    fallbackModels: ['my-gateway/deepseek-flash'],
    fallbackAfterMs: 1000,
    liveWatch: 'yes',
    pollIntervalMs: 1000,
    bootGraceMs: 0,
    promptText: 'Go on.',
    skipWhenInputPending: 'on',
    targetSessionId: 'session-1',
  },
  'loopx-memory': {
    capture: false,
    recall: 'turn',
    sessionInjectMax: 0,
    projectInjectMax: 65_536,
    matchesInjectMax: 100,
    promoteSnapshots: false,
    storeRoot: 'other-store',
    dshHome: '.',
    backfillDelayMs: 3_600_000,
    breakerThreshold: 1,
    agentsWarnBytes: 0,
    routePrefix: '/other-memory',
    allowUnfencedPanel: true,
  },
  'loopx-alerts': { targets: [{ kind: 'webhook', url: '$UNSET_HOOK' }], detail: true, outageAfterMs: 1000 },
}

describe.each(ONE_HOST)('DSH $name', (host) => {
  async function scratchHome() {
    const home = await makeHome(host)
    onTestFinished(home.remove)
    return home
  }

  test('a profile gives every setting of every row', async () => {
    const home = await scratchHome()
    const dsh = await bootWeb(home, { settings: SETTINGS })
    const id = await dsh.createSession()
    await dsh.waitForSkill(id)

    expect((await dsh.command(id, '/loopx-budget')).text).toMatch(/700K tokens/)
    expect((await dsh.command(id, '/loopx-alert-test')).text).toContain('1. webhook')
    expect(await (await dsh.fetch('/other-memory/status.json')).json()).toHaveProperty('runtime')
    expect(dsh.output()).not.toContain(' is off')

    await dsh.command(id, '/remember kept in the store of this profile')
    const forgotten = await runCli(home, ['memory', 'forget', '--text', 'store of this profile', '--apply'])
    expect(JSON.parse(forgotten.stdout)).toMatchObject({ notes: 1 })
    const records = join(home.dshHome, 'loopx-plugin', 'memory-stores')
    const { profile } = JSON.parse(readFileSync(join(records, readdirSync(records)[0]), 'utf8'))
    expect(resolve(profile)).toBe(join(home.dshHome, 'profiles', 'web'))
  })

  test('LC_MESSAGES chooses the language of the resume message, and AGENT_MEMORY_ROOT the store', async () => {
    const replies = [{ status: 500 }]
    const model = await startModel(() => replies.shift() ?? { text: 'ok' })
    onTestFinished(model.close)
    const home = await scratchHome()
    const store = join(home.root, 'elsewhere')
    // A locale that the system does not know, so that only the variable can make the text Chinese.
    const env = { LC_ALL: undefined, LC_MESSAGES: 'zhx', LANG: 'C', AGENT_MEMORY_ROOT: store }
    const settings = { 'loopx-autoresume': { initialDelayMs: 0 } }
    const dsh = await bootWeb(home, { model, env, settings, providerRetries: 0, disabled: ['loopx-init-command'] })
    const id = await dsh.createSession()
    await dsh.prompt(id, 'hello')

    expect((await dsh.waitForEvent(id, isPluginMessage)).data.content[0].text).toBe('继续(自动)')
    await dsh.command(id, '/remember --global Be brief')
    expect(readFileSync(join(store, 'preferences', 'global.md'), 'utf8')).toContain('Be brief')
  })

  test('the installed command keeps, finds, moves and forgets notes, as its scripts do', async () => {
    const home = await scratchHome()
    const [store, other, exported] = ['store', 'other', 'notes.json'].map((name) => join(home.root, name))
    async function memory(...args) {
      const env = { AGENT_MEMORY_ROOT: store, DSH_SESSION_ID: 'session-named' }
      const { exitCode, stdout, stderr } = await runCli(home, ['memory', ...args], env)
      expect(exitCode, stderr).toBe(0)
      return stdout
    }
    const found = async (...flags) => JSON.parse(await memory('search', 'tabs', '--json', ...flags)).hits

    await memory('note', 'Use tabs', '--no-scan')
    await memory('note', 'Show tabs as four spaces', '--no-scan')
    await memory('note', 'Go slowly', '--scope', 'session', '--no-scan')
    expect(existsSync(join(store, 'sessions', 'session-named.md'))).toBe(true)
    expect([(await found()).length, (await found('--limit', '1')).length]).toEqual([2, 1])
    expect(await memory('scan', '--full', '--mark-distilled', '--quiet')).toBe('')

    await memory('export', exported)
    await memory('import', exported, '--root', other)
    await memory('forget', '--text', 'four spaces', '--apply')
    expect([await found(), (await found('--root', other)).length]).toMatchObject([[{ text: 'Use tabs' }], 2])

    const script = join(pluginFolder(home), 'python', 'memory-search.py')
    const { stdout } = await home.run(join(home.bin, 'python3'), [script, 'tabs', '--json', '--root', store])
    expect(JSON.parse(stdout).hits).toMatchObject([{ text: 'Use tabs' }])
    const { version } = JSON.parse(readFileSync(join(pluginFolder(home), 'package.json'), 'utf8'))
    expect((await runCli(home, ['-V'])).stdout).toContain(version)
  })
})

// We never take DSH down: it boots and holds a conversation whichever of our rows is off or misconfigured.
import { readFileSync } from 'node:fs'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { inFullRunUnless } from './harness/cases.ts'
import { bootWeb, HOSTS, type Home, type Model, makeHome, runHeadless, startModel } from './harness/index.ts'

const ROWS = parse(readFileSync(new URL('../cordis.patch.yml', import.meta.url), 'utf8'))
  .flatMap((entry) => entry.insert ?? [])
  .map(({ id }) => id)

const ANSWER = 'Still here.'
/** A row's own report that it gave up, or the newer host's that it did not load. */
const ROW_FAULT = /loopx-[\w-]+ is off|loopx-[\w-]+ \(dsh-loopx-plugin/

describe.each(HOSTS)('DSH $name', (host) => {
  let home: Home
  let model: Model

  beforeAll(async () => {
    model = await startModel(() => ({ text: ANSWER }))
    home = await makeHome(host, { profiles: ['web', 'headless'] })
  })
  afterAll(async () => {
    await home?.remove()
    await model?.close()
  })

  /** Boot, hold one turn, and hand the running DSH to `check`. */
  async function converse(options, check) {
    const dsh = await bootWeb(home, { model, ...options })
    try {
      const id = await dsh.createSession()
      const events = await dsh.turn(id, 'Are you there?')
      expect(events.at(-1).data.reason).toEqual({ kind: 'completed' })
      await check(dsh, id)
      expect(await Promise.race([dsh.exited, 'running'])).toBe('running')
    } finally {
      await dsh.stop()
    }
  }

  test('the headless profile runs a task with every row on', async () => {
    const config = await home.dsh(['--profile', 'headless', '--dump-config'])
    for (const row of ROWS) expect(config.stdout).toContain(`id: ${row}`)

    const { exitCode, stdout, stderr } = await runHeadless(home, 'Are you there?', { model })

    expect(exitCode, stderr).toBe(0)
    expect(stdout).toContain(ANSWER)
    expect(stdout + stderr).not.toMatch(ROW_FAULT)
  })

  // It is the older host that fails its boot over a row that waits for another.
  inFullRunUnless(host.kind === 'npm').each(ROWS)('with %s disabled, the web profile and the other rows go on', (row) =>
    converse({ disabled: [row] }, async (dsh, id) => {
      // Extra input gets a usage error, which shows that the command is there without running a repair.
      const usage = await dsh.command(id, '/loopx-init extra')
      expect(usage?.kind).toBe(row === 'loopx-init-command' ? undefined : 'error')
      expect(dsh.output()).not.toMatch(ROW_FAULT)
    }),
  )

  // One boot serves all rows: each parses its settings alone, and the tests above cover life without any one of them.
  test('each row names its own bad setting, and the web profile goes on', () => {
    const settings = Object.fromEntries(ROWS.map((row) => [row, 'not a table of settings']))
    return converse({ settings }, (dsh) => {
      for (const row of ROWS) expect(dsh.output()).toMatch(new RegExp(`${row} is off.*setting`))
    })
  })
})

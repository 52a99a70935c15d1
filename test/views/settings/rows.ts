// The real rows on DSH's real loop, with the calls that the Settings section makes.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { sharedSavedSettings } from '../../../src/platform/saved-settings/store.ts'
import * as alerts from '../../../src/rows/alerts.ts'
import * as resume from '../../../src/rows/autoresume.ts'
import * as driver from '../../../src/rows/driver.ts'
import * as memory from '../../../src/rows/memory.ts'
import { settingsEndpoints } from '../../../src/views/settings/endpoints.ts'
import { bootLoop, settle } from '../../turns/loop.ts'

export const savedAs = (rows) => JSON.stringify({ version: 1, rows })
export const targetForm = (kind, url, more) => ({ kind, url, secret: '', token: '', chatId: '', ...more })

/** `config` is by row, as in cordis.patch.yml, and `text` is what the file holds at the start. */
export async function bootRows({ config = {}, text, off = [], respond } = {}) {
  const loop = await bootLoop({ respond })
  const file = join(loop.home, '.dsh', 'loopx-plugin', 'settings.json')
  mkdirSync(dirname(file), { recursive: true })
  if (text !== undefined) writeFileSync(file, text)
  vi.stubEnv('PATH', process.env.PATH)
  const terminal = vi.spyOn(console, 'error').mockImplementation(() => undefined)
  onTestFinished(() => terminal.mockRestore())
  for (const row of [driver, resume, alerts, memory].filter(({ name }) => !off.includes(name))) {
    await loop.ctx.plugin({ name: row.name, apply: row.apply }, config[row.name])
  }
  let [endpoints, saved] = []
  await loop.ctx.plugin((ctx) => {
    saved = sharedSavedSettings(ctx)
    endpoints = settingsEndpoints(ctx, saved)
  })
  await settle()

  const replies = []
  async function call(name, payload = {}) {
    const reply = await endpoints[name](payload, new AbortController().signal)
    replies.push(reply)
    if (!reply.ok) throw new Error(reply.error.code)
    return reply.value
  }
  const shown = async (key) => (await call('read')).settings[key]
  return {
    ...loop,
    file,
    call,
    shown,
    replies,
    said: () => terminal.mock.calls.flat().filter((line) => /setting/.test(line)),
    printed: () => JSON.stringify(terminal.mock.calls),
    stored: () => JSON.parse(readFileSync(file, 'utf8')),
    /** What the row's own code reads. */
    inForce: (key) => saved.rowOf(key).current[key],
    async save(values) {
      const { settings } = await call('read')
      const edits = Object.entries(values).map(([key, value]) => [key, { value, seen: settings[key]?.value ?? '' }])
      return call('save', { edits: Object.fromEntries(edits) })
    },
  }
}

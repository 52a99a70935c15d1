import { Context } from '@deepseek-ai/cordis'
import { expect, onTestFinished, test, vi } from 'vitest'
import { registerCommands } from '../../../src/platform/host/commands.ts'

test("a command whose name is taken is left out with one line, and the row's others are added", async () => {
  const printed = vi.spyOn(console, 'error').mockImplementation(() => undefined)
  onTestFinished(() => printed.mockRestore())
  const names = new Set(['taken'])
  const ctx = new Context()
  ctx.provide('commands', {
    register({ name }) {
      if (names.has(name)) throw new Error('That name is taken.')
      names.add(name)
      return () => names.delete(name)
    },
  })

  registerCommands(ctx, ...['first', 'taken', 'last'].map((name) => ({ name, description: name, hint: name })))

  await vi.waitFor(() => expect([...names]).toEqual(['taken', 'first', 'last']))
  expect(printed.mock.calls).toEqual([[expect.stringContaining('Adding /taken')]])
})

import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { changesSince } from '../../src/driver/workspace.ts'

function workspace(...files) {
  const root = mkdtempSync(join(tmpdir(), 'workspace 项目-'))
  onTestFinished(() => rmSync(root, { recursive: true }))
  const write = (file, text = 'x') => {
    mkdirSync(dirname(join(root, file)), { recursive: true })
    writeFileSync(join(root, file), text)
    return statSync(join(root, file)).ctimeMs
  }
  let since = 0
  // File times are coarse, so wait for the file system's own clock to move on.
  const beginTurn = () => {
    const before = write('.loopx/clock')
    do since = write('.loopx/clock')
    while (since <= before)
  }
  for (const file of files) write(file)
  beginTurn()
  const changes = () => changesSince(root, since, join(root, 'home'), new AbortController().signal)
  return { root, write, beginTurn, changes }
}

test("LoopX's receipts, DSH's home and git's index are not progress", async () => {
  const own = ['.loopx/runtime/receipt', '.codex/goals/state.md', '.git/index', 'home/sessions/log']
  const { write, changes } = workspace('a.txt', ...own)
  for (const file of own) write(file, 'changed')

  expect(await changes()).toBe('')
})

test.each([
  ['an edit', ({ write }) => write('src/deep/a.txt', 'changed')],
  ['a deletion', ({ root }) => rmSync(join(root, 'src/deep/a.txt'))],
  ['a commit', ({ write }) => write('.git/logs/HEAD', 'commit')],
  ['an install', ({ write }) => write('node_modules/new/index.js')],
])('%s is a change', async (_name, act) => {
  const folder = workspace('src/deep/a.txt', '.git/logs/HEAD', 'node_modules/old/index.js')
  act(folder)

  expect(await folder.changes()).toMatch(/^[0-9a-f]{64}$/)
})

test('writing the same thing again gives the same digest, and writing something else another', async () => {
  const { write, beginTurn, changes } = workspace('a.txt')
  const digests = []
  for (const text of ['one', 'one', 'two']) {
    beginTurn()
    write('a.txt', text)
    digests.push(await changes())
  }

  expect(digests.map((digest) => digest === digests[0])).toEqual([true, true, false])
})

import { once } from 'node:events'
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished, test } from 'vitest'
import { FolderTicket } from '../../src/goal/folder-line.ts'
import { Records } from '../../src/turns/records.ts'
import { scratch } from '../platform/runtime/scratch.ts'

function newLine() {
  const home = scratch()
  const records = new Records(join(home, 'owners'))
  let sessions = 0
  const draw = (folder) => {
    const ticket = new FolderTicket(join(home, 'line'), records, `session-${sessions++}`, join(home, folder))
    onTestFinished(() => ticket.leave())
    return ticket
  }
  return { home, draw }
}

/** Another DSH, in which `code` can draw tickets for the folder `app`. */
function otherProcess(home, code) {
  const url = (path) => JSON.stringify(new URL(`../../src/${path}`, import.meta.url))
  const source = `import { FolderTicket } from ${url('goal/folder-line.ts')}
    import { Records } from ${url('turns/records.ts')}
    import { appendFileSync } from 'node:fs'
    const records = new Records('owners')
    const draw = () => new FolderTicket('line', records, String(process.pid), process.cwd() + '/app')
    ${code}`
  const child = execa(process.execPath, ['--input-type=module', '-e', source], { cwd: home, reject: false })
  onTestFinished(() => void child.kill('SIGKILL'))
  return child
}

test('a ticket waits for every earlier one above, below or at its folder, and for no other', () => {
  const { home, draw } = newLine()
  mkdirSync(join(home, 'app/web'), { recursive: true })
  symlinkSync(join(home, 'app/web'), join(home, 'link'), 'junction')
  const tickets = ['app/web', 'app-2', 'app', 'app/api', 'link'].map(draw)
  const served = () => tickets.map((ticket) => ticket.isServed())
  expect(served()).toEqual([true, true, false, false, false])
  tickets[0].leave()
  expect(served().slice(2)).toEqual([true, false, false])
  tickets[2].leave()
  expect(served().slice(3)).toEqual([true, true])
})

test('a line that cannot be written holds nobody up', () => {
  const { home, draw } = newLine()
  writeFileSync(join(home, 'line'), '')
  expect(draw('app').isServed()).toBe(true)
})

test('another process holds a folder only while it lives', async () => {
  const { home, draw } = newLine()
  const other = otherProcess(home, 'console.log(draw().isServed()); setInterval(() => {}, 1000)')
  await once(other.stdout, 'data')
  const ticket = draw('app')
  expect(ticket.isServed()).toBe(false)
  other.kill('SIGKILL')
  await other
  expect([ticket.isServed(), readdirSync(join(home, 'line')).length]).toEqual([true, 1])
})

test('processes that draw at once are never served together, and all are served', async () => {
  const { home } = newLine()
  const rounds = `console.log(records.livingOwner())
    for await (const _ of process.stdin);
    for (let round = 0; round < 40; round++) {
      const ticket = draw()
      while (!ticket.isServed()) await new Promise((resolve) => setTimeout(resolve))
      appendFileSync('log', '(')
      await new Promise((resolve) => setTimeout(resolve))
      appendFileSync('log', ')')
      ticket.leave()
    }`
  const others = [1, 2, 3].map(() => otherProcess(home, rounds))
  await Promise.all(others.map(({ stdout }) => once(stdout, 'data')))
  for (const { stdin } of others) stdin.end()
  await Promise.all(others)
  expect(readFileSync(join(home, 'log'), 'utf8')).toBe('()'.repeat(120))
})

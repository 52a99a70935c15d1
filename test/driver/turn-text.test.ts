import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { TurnText } from '../../src/driver/turn-text.ts'

const pair = { goalId: 'goal', agentId: 'worker' }

function conversation() {
  const cwd = mkdtempSync(join(tmpdir(), 'turn-text-'))
  onTestFinished(() => rmSync(cwd, { recursive: true }))
  mkdirSync(join(cwd, '.loopx'))
  const setRegistry = (quota) =>
    writeFileSync(
      join(cwd, '.loopx', 'registry.json'),
      JSON.stringify({ goals: [{ id: 'goal', state_file: 'state.md', quota }] }),
    )
  setRegistry(1)
  const world = { version: '2.1.1', occasion: 'typed', wording: () => 'Work.', setRegistry, asked: [] }
  const runtime = {
    versions: async () => ({ loopx: world.version }),
    async loopx(args) {
      const id = args.at(-1).split('=')[1]
      world.asked.push(id)
      const echo = { goal_id: 'goal', agent_id: 'worker', turn_instance_id: id }
      const task_body = `LOOPX_TURN=${id}; ${world.wording(id)}`
      const reply = { ok: true, schema_version: 'heartbeat_agent_input_v1', ...echo, task_body }
      return { exitCode: 0, stdout: JSON.stringify(reply), stderr: '' }
    },
  }
  const texts = new TurnText()
  let count = 0
  async function turns(wanted, { working = true } = {}) {
    const written = []
    while (written.length < wanted) {
      count += 1
      if (working) writeFileSync(join(cwd, 'state.md'), `${count} done`)
      written.push(await texts.write({ runtime, cwd }, pair, `turn-${count}`, world.occasion))
    }
    return written
  }
  return { world, turns }
}

test('a text that came twice alike is reused, under each new turn id', async () => {
  const { world, turns } = conversation()
  world.wording = (id) => `Settle ${id}.`

  expect(await turns(4)).toEqual([1, 2, 3, 4].map((n) => `LOOPX_TURN=turn-${n}; Settle turn-${n}.`))
  expect(world.asked).toEqual(['turn-1', 'turn-2'])
})

test('a text that differs from turn to turn is always asked for', async () => {
  const { world, turns } = conversation()
  world.wording = () => `${world.asked.length} todos are done.`

  expect((await turns(4)).at(-1)).toContain('4 todos')
})

test('equal texts prove nothing while the goal stands still', async () => {
  const { world, turns } = conversation()
  await turns(4, { working: false })

  expect(world.asked).toHaveLength(4)
})

test.each([
  ['registry', (world) => world.setRegistry(2)],
  ['LoopX release', (world) => Object.assign(world, { version: '2.2.0' })],
  ['occasion', (world) => Object.assign(world, { occasion: 'typed again' })],
])('a new %s starts over', async (_what, change) => {
  const { world, turns } = conversation()
  await turns(3)
  change(world)
  world.wording = () => 'New rules.'

  expect(await turns(1)).toEqual(['LOOPX_TURN=turn-4; New rules.'])
})

import { describe, expect, test } from 'vitest'
import { asCarrier } from '../../../src/memory/recall/promotion.ts'
import { manualDriver, settle, typed } from '../../turns/loop.ts'
import { bootRecall, carrier } from './loop.ts'

const BRACES = '{{.Server.Version}} {{}} {{model}}'
const boot = (settings) => bootRecall({ recall: 'off', ...settings })
const count = (text, part) => text.split(part).length - 1

describe('the shape of a carrier', () => {
  test('sections are strings or objects, joined by blank lines', () => {
    const found = asCarrier(carrier(['one', { name: 'b', text: 'two' }, '', null, { text: 3 }], { kind: 'diary' }))
    expect(found).toEqual({ sender: 'diary', section: 'diary:system', text: 'one\n\ntwo' })
    expect(asCarrier(carrier(['one'], {})).section).toBe('memory:system')
    expect(asCarrier({ ...carrier(['one']), content: [{ type: 'text', text: ' ' }] }).text).toBe('one')
  })

  test.for([
    ['text of its own', { ...carrier(['one']), content: [{ type: 'text', text: 'mine' }] }],
    ['an image of its own', { ...carrier(['one']), content: [{ type: 'image' }] }],
    ['no text in its sections', carrier([' ', { name: 'a' }])],
    ['no sections', carrier(undefined)],
    ['another form', { ...carrier([]), source: { kind: 'plugin', form: 'notice', sections: ['one'] } }],
    ['no source', { content: [] }],
  ])('a message with %s is none', ([, message]) => expect(asCarrier(message)).toBeUndefined())
})

test('a carrier moves into the prompt for all the steps of its turn, and for no other turn or agent', async () => {
  const scene = await boot()
  const other = await scene.open('session-2')
  scene.addToSteps(({ agent, turn, step }) =>
    agent === scene.agent && turn === 1 && step === 1 ? [carrier([BRACES, { name: 'b', text: 'second' }])] : [],
  )
  scene.calls.push({ action: 'none' })
  await scene.send('hello')
  expect(scene.requests).toHaveLength(2)
  for (const { system } of scene.requests) expect(system.endsWith(`\n\n${BRACES}\n\nsecond`)).toBe(true)
  expect(scene.heard()).toEqual(['hello'])
  expect(scene.describe()).toMatchObject({ promotion: 'prompt', carriers: ['diary'], changingCarriers: [] })

  expect((await scene.send('hello', other)).system).not.toContain('second')
  expect((await scene.send('hello')).system).not.toContain('second')
})

test('sections are named by kind, numbered on a clash, and come before recall', async () => {
  const scene = await bootRecall()
  await scene.note('answer in French')
  scene.ctx.systemPrompt.section({ name: 'diary:system', order: 1, text: 'taken' })
  scene.addToSteps(() => [carrier(['a'], { kind: 'diary' }), carrier(['b'], { kind: 'diary' }), carrier(['c'], {})])
  const { systemPrompt } = scene.ctx
  const assemble = systemPrompt.assemble
  let assembly = null
  systemPrompt.assemble = async function (context) {
    assembly = await assemble.call(this, context)
    return assembly
  }
  expect((await scene.send('hello')).system).toContain('taken\n\na\n\nb\n\nc\n\n# Recalled memory')
  const names = ['diary:system', 'diary:system2', 'diary:system3', 'memory:system', 'loopx:recall']
  expect(assembly.sections.slice(-5).map(({ name }) => name)).toEqual(names)
})

test('a carrier sent at every step appears once, and only one that changes is named', async () => {
  const scene = await boot()
  scene.addToSteps(({ turn }) => [carrier(['steady']), carrier([`turn ${Math.min(turn, 2)}`], { kind: 'clock' })])
  scene.calls.push({ action: 'none' })
  expect(count((await scene.send('one')).system, 'steady')).toBe(1)
  expect(scene.describe().changingCarriers).toEqual([])
  const { system } = await scene.send('two')
  expect(scene.describe().changingCarriers).toEqual(['clock'])
  expect((await scene.send('three')).system).toBe(system)
  expect(scene.describe().changingCarriers).toEqual([])
})

test("DSH's own snapshot stays a message", async () => {
  const scene = await boot()
  scene.ctx.systemPrompt.context({ name: 'cwd', order: 0, text: 'You are in /srv.' })
  scene.addToSteps(() => [carrier(['promoted'])])
  const { system, texts } = await scene.send('hello')
  expect(texts).toEqual(['hello', expect.stringContaining('You are in /srv.')])
  expect(system).toMatch(/Harness\.\n\npromoted$/)
})

test('a rejected step stays rejected, and its carrier goes with it', async () => {
  const scene = await boot()
  const stop = scene.ctx.on('agent/pre-step', async () => ({ kind: 'reject' }))
  scene.agent.inject(carrier(['refused']))
  await scene.send('hello')
  expect(scene.agent.session.events.at(-1).data.reason).toEqual({ kind: 'blocked' })
  stop()
  expect((await scene.send('hello')).system).not.toContain('refused')
})

test('with promotion off a carrier passes as it came', async () => {
  const scene = await bootRecall({ promoteSnapshots: false, capture: false })
  scene.addToSteps(() => [carrier(['left alone'])])
  expect((await scene.send('hello')).system).not.toContain('left alone')
  expect(scene.heard()).toEqual(['hello', ''])
  expect(scene.describe().promotion).toBe('off')
})

/** As the hosts do that fix the prompt's text during assembly. */
function fixPromptEarly({ ctx: { systemPrompt } }) {
  const assemble = systemPrompt.assemble
  systemPrompt.assemble = async function (context) {
    return structuredClone(await assemble.call(this, context))
  }
}

const ROUTES = [
  ['prompt', () => {}],
  ['message_preset', (scene) => scene.useCompletePrompt()],
  ['message_host', fixPromptEarly],
]

test.for(ROUTES.slice(1))(
  'by %s the text arrives once, and again after a change or a compaction',
  async ([route, prepare]) => {
    const scene = await boot()
    prepare(scene)
    let text = BRACES
    scene.addToSteps(() => [carrier([text])])
    await scene.send('one')
    await scene.restart()
    const { system, texts } = await scene.send('two')
    expect(system).not.toContain(BRACES)
    expect(texts).toEqual([
      expect.stringMatching(/^Context from diary \(a plugin, not the person\)/),
      'one',
      'ok',
      'two',
    ])
    expect(texts[0]).toContain(BRACES)
    expect(scene.describe().promotion).toBe(route)

    text = 'changed'
    await scene.send('three')
    scene.compact()
    await scene.send('four')
    expect(count(scene.heard().join(), 'changed')).toBe(2)
  },
)

describe.for(ROUTES)('by %s', ([, prepare]) => {
  const everything = ({ system, texts }) => [system, ...texts].join('\n')

  test('a turn with only a carrier ends without a request, and the next turn has its text', async () => {
    const scene = await boot()
    prepare(scene)
    await scene.send(carrier(['kept for later']))
    expect(scene.requests).toEqual([])
    expect(scene.agent.session.events.at(-1).data.reason).toEqual({ kind: 'completed' })
    expect(count(everything(await scene.send('hello')), 'kept for later')).toBe(1)
  })

  test("a carrier joins the Driver's turn, and does not revive one that the gate withdrew", async () => {
    const scene = await boot()
    prepare(scene)
    const driver = manualDriver()
    scene.gate.addProposer('goal', driver)
    await scene.activate()
    scene.addToSteps(({ turn }) => [carrier([`turn ${turn}`])])
    await driver.allow('go on')
    expect(everything(scene.requests.at(-1))).toMatch(/turn 2[\s\S]*go on/)

    const before = scene.requests.length
    await driver.allow('withdrawn', async () => false)
    expect(scene.requests).toHaveLength(before)
    scene.agent.followup(typed('hello'))
    await settle()
    expect(scene.heard().at(-1)).toBe('hello')
  })
})

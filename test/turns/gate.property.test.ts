import { setImmediate as tick } from 'node:timers/promises'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { isAutomatic } from '../../src/turns/inbox.ts'
import { bootLoop, settle, typed } from './loop.ts'

const ACTIONS = [
  'type',
  'steer',
  'stop',
  'pause',
  'start',
  'look',
  'admit',
  'admit',
  'admit',
  'confirm',
  'confirm',
  'confirm',
  'lapse',
  'reply',
  'reply',
  'fail',
  'paused',
]
const GAPS = { none: async () => {}, tick, settle }
const steps = fc.array(fc.tuple(fc.constantFrom(...ACTIONS), fc.constantFrom('none', 'tick', 'settle', 'settle')), {
  minLength: 20,
  maxLength: 60,
  size: 'max',
})

/** Plays one order of events on the real loop, and returns how many automatic turns ran. */
async function play(script) {
  const waiting = { admit: [], confirm: [], reply: [], paused: [] }
  const later = (kind) => new Promise((resolve) => waiting[kind].push(resolve))
  const release = (kind, value) => {
    for (const resolve of waiting[kind].splice(0)) resolve(value)
  }
  let free = true
  const loop = await bootLoop({ respond: () => (free ? undefined : later('reply')) })
  const { ctx, gate, agent, conversation } = loop
  const person = { stopped: false, paused: false, pausing: false, sent: [] }
  let asking = 0
  let offers = 0
  gate.addProposer('goal', {
    async propose(_subject, signal) {
      if (person.paused) return { reason: 'paused' }
      asking += 1
      await Promise.race([later('admit'), new Promise((resolve) => signal.addEventListener('abort', resolve))])
      asking -= 1
      return { text: `turn ${++offers};`, turnId: 't', confirm: () => later('confirm') }
    },
  })
  gate.addProposer('resume', { runsQueue: () => true, propose: () => ({ text: 'go on' }) })
  await loop.activate()
  free = false

  const faults = []
  let automatic = 0
  ctx.on('session/event', (_session, { type, data }) => {
    const queued = [...agent.inbox.nextTurn, ...agent.inbox.nextStep]
    if (type === 'agent/inbox/spliced' && [...queued, ...data.inserted].filter(isAutomatic).length > 1) {
      faults.push('two automatic messages pending')
    }
    if (type !== 'user/message' || !isAutomatic(data)) return
    automatic += 1
    if (person.stopped) faults.push('ran after Stop')
    if (person.paused || person.pausing) faults.push('ran after Pause')
    if (person.sent.some((text) => !loop.heard().includes(text) && queued.some((m) => m.content[0].text === text))) {
      faults.push("ran ahead of the person's input")
    }
  })

  const send = (how) => {
    person.stopped = false
    person.sent.push(`${how} ${person.sent.length}`)
    agent[how](typed(person.sent.at(-1)))
  }
  const actions = {
    type: () => send('followup'),
    steer: () => send('steer'),
    stop() {
      // DSH ignores Stop on an agent that is doing nothing, and shows no button then.
      if (agent.status !== 'running' && asking === 0) return
      person.stopped = true
      loop.stop()
    },
    pause() {
      if (person.pausing) return
      person.pausing = true
      conversation.pause(async () => {
        await later('paused')
        Object.assign(person, { paused: true, pausing: false })
        return true
      })
    },
    start() {
      if (person.pausing) return
      Object.assign(person, { stopped: false, paused: false })
      conversation.start()
    },
    look: () => conversation.decideSoon(),
    admit: () => release('admit'),
    confirm: () => release('confirm', true),
    lapse: () => release('confirm', false),
    reply: () => release('reply'),
    fail: () => release('reply', { failure: { code: 'SERVER', message: 'down' } }),
    paused: () => release('paused'),
  }
  for (const [action, gap] of script) {
    actions[action]()
    await GAPS[gap]()
  }

  await settle()
  const stops = script.some(([action]) => action === 'stop')
  free = true
  release('paused')
  release('reply')
  await settle()
  expect(faults).toEqual([])
  // DSH itself drops a message that it has just taken up when Stop comes.
  const heard = loop.heard().filter((text) => person.sent.includes(text))
  if (!stops) expect(heard.toSorted()).toEqual(person.sent.toSorted())
  const followups = heard.filter((text) => text.startsWith('followup'))
  expect(followups).toEqual(person.sent.filter((text) => followups.includes(text)))
  await loop.close()
  return automatic
}

test("in any order of events, one automatic message is pending at most, and none passes Stop, Pause or a person's input", async () => {
  let automatic = 0
  await fc.assert(
    fc.asyncProperty(steps, fc.boolean(), async (script, calm) => {
      automatic += await play(calm ? script.filter(([action]) => action !== 'stop' && action !== 'pause') : script)
    }),
    { seed: 20_261_225, numRuns: 200 },
  )

  // A gate that never opened would pass the rest.
  expect(automatic).toBeGreaterThan(40)
})

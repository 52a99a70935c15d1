import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { Attention } from '../../../src/programs/client/attention.ts'
import { BAR_WORDS } from '../../../src/programs/client/goalbar/words.ts'

const t = BAR_WORDS.en
const judged = { verdict: 'unchecked', findings: [] }
let page = null
let notified = null
let titleChanged = null

beforeEach(() => {
  page = Object.assign(new EventTarget(), { title: 'DSH', hidden: false })
  notified = []
  vi.stubGlobal('document', page)
  vi.stubGlobal('localStorage', { getItem: () => 'on' })
  vi.stubGlobal(
    'Notification',
    class {
      static permission = 'granted'
      constructor(title, { tag }) {
        notified.push([title, tag])
      }
    },
  )
  vi.stubGlobal(
    'MutationObserver',
    class {
      constructor(changed) {
        titleChanged = changed
      }
      observe() {}
    },
  )
})
afterEach(() => vi.unstubAllGlobals())

function watch() {
  const attention = new Attention(() => undefined)
  attention.watchPage()
  attention.show('shown')
  const list = (sessionId, ...states) => {
    for (const state of states) attention.noteListed([{ sessionId, state, judged }], t)
  }
  return { attention, list }
}

function setHidden(hidden) {
  page.hidden = hidden
  page.dispatchEvent(new Event('visibilitychange'))
}

test('a goal that stops in another conversation marks the title until that one is opened', () => {
  const { attention, list } = watch()
  list('other', 'working', 'no_progress')
  expect(page.title).toBe('(!) DSH')
  page.title = 'Renamed'
  titleChanged()
  setHidden(true)
  setHidden(false)
  expect(page.title).toBe('(!) Renamed')
  attention.show('other')
  expect(page.title).toBe('Renamed')
  expect(notified).toEqual([['Needs you: no progress', 'loopx-other-no_progress']])
})

test('what was so when the page opened, or is only looked at again, is no news', () => {
  watch().list('other', 'needs_gate', 'deciding', 'needs_gate')
  expect([page.title, notified]).toEqual(['DSH', []])
})

test('in a hidden tab a need outranks a finish, and coming back clears the finish alone', () => {
  const { attention, list } = watch()
  setHidden(true)
  list('first', 'working', 'done')
  expect(page.title).toBe('✓ DSH')
  list('second', 'working', 'budget_limit')
  expect(page.title).toBe('(!) DSH')
  setHidden(false)
  expect(page.title).toBe('(!) DSH')
  attention.listSeen()
  expect(page.title).toBe('DSH')
})

test('a goal that needs a look is a need and no finish, and accepting it is no news', () => {
  const { attention, list } = watch()
  const found = { verdict: 'needs_look', findings: [{ kind: 'flaky' }] }
  setHidden(true)
  list('other', 'working')
  attention.noteListed([{ sessionId: 'other', state: 'done', judged: found }], t)
  expect(page.title).toBe('(!) DSH')
  attention.noteListed([{ sessionId: 'other', state: 'done', judged: { ...found, acceptedAt: 5 } }], t)
  expect([page.title, notified]).toEqual(['DSH', [['Needs your look', 'loopx-other-needs_look']]])
})

test('the goal in sight raises nothing, and a mark goes when its goal moves on', () => {
  const { attention, list } = watch()
  for (const state of ['working', 'stuck']) attention.note({ sessionId: 'shown', state, judged }, t)
  expect(notified).toEqual([])
  list('other', 'working', 'needs_gate', 'working')
  expect(page.title).toBe('DSH')
})

import { describe, expect, test } from 'vitest'
import { decideResume, environmentLanguage, retryWaitMs } from '../../../src/work/resume/policy.ts'
import { Settings } from '../../../src/work/resume/settings.ts'

const MINUTE = 60_000
const HOUR = 60 * MINUTE

test('a switch may be typed as a word', () => {
  const settings = Settings.parse({ liveWatch: 'no', skipWhenInputPending: 'off' })
  expect(settings).toMatchObject({ liveWatch: false, skipWhenInputPending: false })
})

test('fallback models are named in any of the usual ways', () => {
  const routes = (fallbackModels) => Settings.parse({ fallbackModels }).fallbackModels
  expect(routes([' pro ', 'gateway/vendor/big', { provider: 'p', model: 'm' }])).toEqual([
    { model: 'pro' },
    { provider: 'gateway', model: 'vendor/big' },
    { provider: 'p', model: 'm' },
  ])
  expect([routes('pro'), routes(null), routes(undefined)]).toEqual([[{ model: 'pro' }], [], []])
})

test('waits grow to 15 minutes, and differ between conversations', () => {
  const waits = [1, 2, 3, 4, 5, 6, 7, 8, 5000].map((attempt) => retryWaitMs(3000, attempt, 'a'))

  expect(waits).toEqual(waits.toSorted((a, b) => a - b))
  expect(waits[0]).toBeLessThanOrEqual(3000)
  expect(waits.at(-1)).toBeGreaterThanOrEqual(12 * MINUTE)
  expect(waits.at(-1)).toBeLessThanOrEqual(15 * MINUTE)
  expect(retryWaitMs(3000, 1, 'b')).not.toBe(waits[0])
})

test.each([
  [{ LANG: 'zh_CN.UTF-8' }, 'en-US', 'zh'],
  [{ LC_ALL: 'C', LANG: 'zh_CN.UTF-8' }, 'zh-CN', 'en'],
  [{}, 'zh-TW', 'zh'],
])('%j with the system locale %s speaks %s', (env, locale, language) => {
  expect(environmentLanguage(env, locale)).toBe(language)
})

describe('judging', () => {
  const cut = { kind: 'cut' }
  const failed = (code, status, message = '', retryAfterMs = undefined) => ({
    kind: 'error',
    error: { code, status, message, retryAfterMs },
  })
  const down = failed('SERVER', 500)
  const [limited, unpaid, odd] = [failed('RATE_LIMIT', 429), failed('QUOTA', 402), failed('INVALID_REQUEST', 400)]
  const overflow = failed('CONTEXT_WINDOW_EXCEEDED', 400)

  /** The endings come `apart`; `wait` is the time since the last. */
  function decide(
    endings,
    { settings, turn, startSeq = -1, wait = HOUR, apart = HOUR, compactionError, ...situation } = {},
  ) {
    const setbacks = endings.map(({ error }, seq) => ({
      seq,
      time: seq * apart,
      startedAt: seq * apart,
      error,
      compactionError,
    }))
    const last = { end: setbacks.at(-1), ending: endings.at(-1), ...turn }
    const subject = { id: 's', history: { setbacks, last, automaticSeqs: [] }, journal: { marks: { startSeq } } }
    const all = { goal: undefined, standing: 'claimed', language: 'zh', now: last.end.time + wait, ...situation }
    const result = decideResume(subject, last, Settings.parse(settings ?? {}), all)
    return { ...result, waitMs: result.until - last.end.time }
  }
  function verdict(endings, options) {
    const { reason, text } = decide(endings, options)
    return reason ?? text
  }

  test('under a goal an outage is outlasted for twelve hours of waiting, however long the machine slept', () => {
    let waitedMs = 0
    let next = {}
    for (let failures = 1; next.reason !== 'outage_limit'; failures += 1) {
      waitedMs += next.waitMs ?? 0
      next = decide(Array(failures).fill(down), { goal: {}, wait: 0, apart: 20 * HOUR })
    }
    expect(waitedMs).toBeGreaterThanOrEqual(12 * HOUR)
    expect(waitedMs).toBeLessThan(12 * HOUR + 15 * MINUTE)
  })

  test('the first probe of a balance waits five minutes, whatever failed before', () => {
    const { waitMs, ...state } = decide([limited, limited, unpaid], { goal: {}, wait: 0 })
    expect(state).toMatchObject({ reason: 'needs_balance', cause: 'balance', attempt: 1 })
    expect(waitMs / MINUTE).toSatisfy((minutes) => minutes >= 4 && minutes <= 5)
  })

  test('a time that the provider names is waited for', () => {
    expect(decide([failed('RATE_LIMIT', 429, '', HOUR)], { wait: 0 }).waitMs).toBe(HOUR)
    const window = decide([failed('AUTH', 403, 'Usage limit reached for this window. It refills in one hour.')], {
      wait: 0,
    })
    expect(window).toMatchObject({ reason: 'retrying', cause: 'usage_window', waitMs: HOUR + 2000 })
  })

  const patient = { answerTimeoutMs: 2 * HOUR }
  const asked = { waitingFor: 'approval', askedAt: 0 }

  test.each([
    ['a cut turn', [cut], {}, '继续(自动)'],
    ['with the given text', [cut], { settings: { promptText: ' go {{on}} ' } }, 'go {{on}}'],
    ['the second attempt', [cut, down], {}, '继续(自动)'],
    ['the third', [cut, down, cut], {}, 'resume_limit'],
    ['the third, after Start', [cut, down, cut], { startSeq: 2 }, '继续(自动)'],
    ['a crash loop under a goal', [cut, cut, cut], { goal: {} }, 'resume_limit'],
    ['an unknown error outside a goal', [odd], {}, 'turn_failed'],
    ['the third unknown error under a goal', [odd, odd, odd], { goal: {} }, '继续(自动)'],
    ['the fourth', [odd, odd, odd, odd], { goal: {} }, 'turn_failed'],
    ['the fourth overflow', Array(4).fill(overflow), { goal: {} }, 'turn_failed'],
    [
      'the same, where an outage failed its summary',
      Array(4).fill(overflow),
      { goal: {}, compactionError: '503: Service unavailable' },
      '继续(自动)',
    ],
    ['a refused key under a goal', [failed('AUTH', 401)], { goal: {} }, 'needs_credentials'],
    ['a crash while a goal waited for approval', [cut], { goal: patient, turn: asked }, 'needs_approval'],
    [
      'the same, when its time is up',
      [cut],
      { goal: patient, turn: asked, wait: 2 * HOUR },
      expect.stringContaining('没有被批准'),
    ],
    [
      'the same, with no time limit',
      [cut],
      { goal: { answerTimeoutMs: 0 }, turn: asked, wait: 9 * HOUR },
      'needs_approval',
    ],
    ['a failure just now', [down], { wait: 0 }, 'retrying'],
    ['an empty balance three minutes ago', [failed('QUOTA', 402)], { wait: 3 * MINUTE }, 'needs_balance'],
    ['an empty balance five minutes ago', [failed('QUOTA', 402)], { wait: 5 * MINUTE }, '继续(自动)'],
    ['an old turn', [cut], { wait: 25 * HOUR }, 'too_old'],
    ['an owner not proved dead', [cut], { standing: undefined }, 'interrupted'],
    ['a turn that waited for approval', [cut], { turn: { waitingFor: 'approval' } }, 'needs_approval'],
    ['another target', [cut], { settings: { targetSessionId: 'other' } }, 'interrupted'],
    ['a blank target', [cut], { settings: { targetSessionId: ' ' } }, '继续(自动)'],
    ['a live failure, unwatched', [down], { standing: 'ran', settings: { liveWatch: false } }, 'turn_failed'],
  ])('%s', (_name, endings, options, expected) => {
    expect(verdict(endings, options)).toEqual(expected)
  })
})

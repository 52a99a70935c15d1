// What providers send, through each of DSH's adapters, and the cause that is read from the error in DSH's log.
import { describe, expect, test } from 'vitest'
import { factsOf } from '../src/platform/host/loop/facts.ts'
import { diagnose } from '../src/work/resume/diagnosis/index.ts'
import { bootWeb, GATEWAY, HOSTS, makeHome, startModel } from './harness/index.ts'
import { PROVIDER_REPLIES } from './harness/provider-replies.ts'

/** Each look at a log reads all of it, so a long conversation is slow. */
const TURNS_PER_CONVERSATION = 10

describe.each(HOSTS)('DSH $name', (host) => {
  test.for(['deepseek', 'gateway'])('each failure has its cause on the %s adapter', async (adapter, t) => {
    const model = await startModel()
    // Without the plugin nothing resumes a turn, so each reply goes to the turn that it is meant for.
    const home = await makeHome(host, { profiles: [] })
    t.onTestFinished(() => home.remove().then(model.close))
    const dsh = await bootWeb(home, { model, adapter, providerRetries: 0 })
    let chat = { id: '', afterSeq: -1 }

    for (const [n, { name, reply, cause, liftsInMs, except }] of PROVIDER_REPLIES.entries()) {
      if (n % TURNS_PER_CONVERSATION === 0) chat = { id: await dsh.createSession(), afterSeq: -1 }
      model.script = () => reply
      await dsh.prompt(chat.id, 'hello')
      const end = await dsh.waitForEvent(chat.id, 'turn/end', { afterSeq: chat.afterSeq })
      chat.afterSeq = end.seq
      const [{ ending }] = factsOf(end)

      expect(ending.kind, name).toBe('error')
      expect.soft(diagnose(ending.error, [], end.time), `${name}: ${JSON.stringify(ending.error)}`).toEqual({
        cause: except?.[`${adapter} ${host.kind}`] ?? cause,
        resetAt: liftsInMs && end.time + liftsInMs,
      })
    }
    expect(model.requests[0].raw.model === GATEWAY.model).toBe(adapter === 'gateway')
  })
})

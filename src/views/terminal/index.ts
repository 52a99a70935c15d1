// The terminal's door. Until a request comes it is one watched folder, with no timer and nothing more loaded.
import { watch } from 'node:fs'
import { finished } from 'node:stream'
import type { Goals } from '../../goal/service.ts'
import { exitOf, whenBooted } from '../../platform/host/profile.ts'
import { guarded, unloadSignal, withServices } from '../../platform/host/row.ts'
import type { Context } from '../../platform/host/types.ts'
import { announce, livingMail, mailFolder, requestEnding, sweepMail } from '../../turns/mail.ts'
import { conversationsInRuns, endRunIfOver, mayWorkOn, runOfThisDsh } from '../../turns/runs.ts'
import { Failure } from '../../wire/failure.ts'
import { poll } from '../../wire/waiting.ts'

const LOOK_AGAIN_MS = 500

export function addTerminal(row: Context, goals: Goals): void {
  const run = runOfThisDsh()
  if (run) row.effect(() => holdTurnsUnlessAwaited(goals))
  // A headless DSH runs no goal.
  withServices(row, ['webServer'], async (ctx) => {
    const { records } = goals.gate
    const leaveIfOrphan = (): void => {
      // Nothing is open yet, and the conversation may be another's by now.
      if (run && !records.isAlive(run.terminal)) process.exit(0)
    }
    leaveIfOrphan()
    announce(records, run?.sessionId)
    leaveIfOrphan()
    // The system closes the pipe however the terminal dies.
    if (run) finished(process.stdin.resume(), exitOf(ctx))
    sweepMail(records)
    await Promise.all([listen(ctx, goals), run ?? takeBackRuns(ctx, goals)])
  })
}

async function listen(ctx: Context, goals: Goals): Promise<void> {
  const { records } = goals.gate
  const ending = requestEnding(records.livingOwner())
  const look = guarded('Answering a terminal', async () => {
    await whenBooted(ctx)
    // One that is ending leaves them to the next.
    if (runOfThisDsh() && process.stdin.readableEnded) return
    for (const letter of livingMail(records, ending))
      guarded('Answering a terminal', async () => (await import('./requests.ts')).answer(ctx, goals, letter))()
  })
  const options = { persistent: false, signal: unloadSignal(ctx) }
  try {
    watch(mailFolder(), options, (_event, name) => (name ?? ending).endsWith(ending) && look()).on('error', look)
  } catch (cause) {
    const hint = "Raise the system's limit on file watchers, and restart DSH."
    throw new Failure('dsh_not_answering', 'DSH cannot watch for the requests of dsh-loopx.', hint, { cause })
  }
  look()
}

/** A terminal begins no run once this DSH is announced, so there is an end to them. */
function takeBackRuns(ctx: Context, goals: Goals): Promise<void> {
  return poll(unloadSignal(ctx), async () => {
    const before = conversationsInRuns()
    for (const id of before) await endRunIfOver(goals.gate.records, id)
    const left = conversationsInRuns().length
    if (left < before.length) goals.driver?.reviewQueue()
    return left > 0 ? LOOK_AGAIN_MS : undefined
  })
}

/** A DSH that was started only to pause, answer or undo would begin a turn that its end then cuts. */
function holdTurnsUnlessAwaited({ gate }: Goals): () => void {
  return gate.addCheck({
    order: 90,
    async objection({ id }, _turn, signal) {
      await poll(signal, async () => (mayWorkOn(gate.records, id) ? undefined : LOOK_AGAIN_MS))
      return undefined
    },
  })
}

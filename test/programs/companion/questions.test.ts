// smoke/question.test.ts has the usual course of a question.
import { expect } from 'vitest'
import { inFullRun } from '../../../smoke/harness/cases.ts'
import { installOnce } from './desk.ts'

const openDesk = installOnce()

inFullRun(
  'the other todos go on after a cut turn too, and a refusal in a message drops the one that waited',
  async () => {
    const desk = await openDesk()
    await desk.start(['a', 'b'])
    const goal = `--goal ${desk.pair.goalId}`
    const wroteEarlier = { DSH_LOOPX_WROTE_AT: String(Date.now() - 1000) }
    // As a `done` that a crash cut leaves a turn: tied to its todo, and not recorded.
    const tie = `--turn-instance-id=cut --todo-id=${(await desk.plan()).todos[0].id} --runtime-profile generic_cli`
    await desk.sh(`loopx quota should-run --goal-id=${desk.pair.goalId} --agent-id=loopx-goal ${tie}`)
    expect(await desk.sh(`loopx-goal ask --todo 1 --question 'May I?' ${goal}`)).toMatch(/^Todo 1 now waits/)

    const { run, ids } = await desk.admit()
    expect(run).toBe(true)
    expect(await desk.sh(`loopx-goal done --todo 2 ${ids}`)).toMatch(/^Todo 2 is done/)

    const answer = `loopx-goal answer ${goal} --text No`
    const wroteNow = { DSH_LOOPX_WROTE_AT: String(Date.now()) }
    expect(await desk.sh(`${answer} --decision approve`, wroteEarlier)).toMatch(/only the person can answer/)
    expect(await desk.sh(answer, wroteNow)).toMatch(/Add `--decision approve`/)
    expect(await desk.sh(`${answer} --decision decline`, wroteNow)).toMatch(/todo 1 is dropped\. No todo is left/)
    expect(await desk.admit()).toMatchObject({ run: false, why: 'done' })
  },
  400_000,
)

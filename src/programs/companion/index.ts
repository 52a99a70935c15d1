// `loopx-goal`, the model's short way through LoopX. It runs in the model's shell, keeps no state and prints little.
import { dirname } from 'node:path'
import { asFailure } from '../../wire/failure.ts'
import { runVerb } from './main.ts'
import { Refusal } from './refusal.ts'

const [, script = '', ...argv] = process.argv
// PowerShell's launcher passes the arguments in a variable, which LoopX must not inherit.
const { DSH_LOOPX_ARGUMENTS: passed, ...env } = process.env
try {
  const args: string[] = passed ? JSON.parse(passed) : argv
  const { platform } = process
  console.log(await runVerb(args, { runtimeFolder: dirname(script), cwd: process.cwd(), env, platform }))
} catch (error) {
  const why = error instanceof Refusal ? error.message : `${asFailure(error).message} ${Refusal.RUN_AGAIN}`
  console.error(`loopx-goal: ${why}`)
  process.exitCode = 1
}

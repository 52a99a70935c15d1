// `node set-up.ts [upgrade]`: an install in a process of its own. Prints the version, or the failure's code.
import { setUp } from '../../../src/platform/loopx/setup.ts'

const outcome = setUp({ env: process.env, upgrade: process.argv[2] === 'upgrade' })
console.log(
  await outcome.then(
    ({ loopx }) => loopx,
    (failure) => failure.code,
  ),
)

import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { addBashStartUp } from '../../../src/work/driver/model-shell.ts'
import { scratch, write } from '../../platform/runtime/scratch.ts'

const ask = async (env) =>
  (
    await execa('bash', ['-uc', 'env | grep -E "^(npm_config_cache|OWN)=" | sort; echo "$@"', '-', 'x'], {
      env,
      extendEnv: false,
      stdin: 'ignore',
    })
  ).stdout

test("caches move only where DSH says so, and the person's own start-up file is still read", async () => {
  const home = scratch()
  write(join(home, 'my env.sh'), 'export OWN=1\n')
  const before = { PATH: '/usr/bin:/bin', HOME: home, BASH_ENV: '$HOME/my env.sh' }
  const env = { ...before }
  const undo = addBashStartUp(env)

  expect(await ask(env)).toBe('OWN=1\nx')
  expect(await ask({ ...env, DSH_LOOPX_CACHES: '/p q' })).toBe('OWN=1\nnpm_config_cache=/p q/npm\nx')
  undo()
  expect(env).toEqual(before)
})

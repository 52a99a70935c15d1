// A home as the original plugin leaves it: `pip install --target`, a script to run it, and skills that name the script.
import { existsSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { newUser, PYTHON } from './machine.ts'
import { write } from './scratch.ts'
import { tinyLoopx } from './tiny-loopx.ts'

test('it works offline from the former install, old conversations follow our LoopX, and the rest goes late', async () => {
  const user = newUser()
  const [site, script] = [join(user.root, 'site-packages'), join(user.root, 'loopx_cli.py')]
  await execa(PYTHON, [
    '-m',
    'pip',
    'install',
    '--isolated',
    '--no-index',
    '--target',
    site,
    tinyLoopx(user.wheels, '1.0.0'),
  ])
  // An upgrade in place leaves the metadata of a version whose files are gone.
  write(join(site, 'loopx-1.9.0.dist-info', 'RECORD'), 'loopx/entrypoint.py,sha256=other,1\n')
  write(script, 'print("former")')
  const age = () => utimesSync(site, new Date(0), new Date(0))
  age()

  const { loopx, notes } = await user.online()
  expect([loopx, notes, existsSync(site)]).toEqual(['1.0.0', [expect.stringContaining('original plugin')], true])

  age()
  tinyLoopx(user.wheels, '2.0.0')
  await user.offline({ upgrade: true })
  expect((await execa(PYTHON, [script, '--version'], { env: user.env })).stdout).toBe('loopx 2.0.0')
  expect(existsSync(site)).toBe(false)
})

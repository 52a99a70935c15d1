// install.sh's own checks, with stand-ins for dsh and pnpm. `npm run smoke:install` runs it with the real ones.
import { copyFileSync, existsSync, mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { ROOT } from '../../../scripts/cache.mjs'
import { scratch, script, write } from '../../platform/runtime/scratch.ts'

/** `dsh` is what the stand-in does for anything but --version. */
async function install({ version = '0.1.0-rc.8', dsh = '', args = [], env = {} }) {
  const HOME = join(scratch(), 'my home')
  const checkout = join(HOME, 'checkout')
  write(join(checkout, 'lib', 'cli.js'), 'new')
  for (const name of ['install.sh', 'package.json', 'cordis.patch.yml'])
    copyFileSync(join(ROOT, name), join(checkout, name))
  mkdirSync(join(HOME, 'bin'))
  symlinkSync(process.execPath, join(HOME, 'bin', 'node'))
  script(join(HOME, 'bin', 'pnpm'), '[ "$3" != pack ] || echo tarball > "$5"')
  script(join(HOME, 'bin', 'dsh'), `[ "$1" != --version ] || exec echo '${version}'\n${dsh}`)
  const options = { env: { HOME, PATH: `${HOME}/bin:/usr/bin:/bin`, ...env }, extendEnv: false, reject: false }
  const { exitCode, stderr } = await execa(join(checkout, 'install.sh'), ['--no-init', ...args], options)
  return { exitCode, stderr, wrote: existsSync(join(HOME, '.dsh')) }
}

const ADDS = 'to=$DSH_HOME/profiles/web/node_modules/dsh-loopx-plugin; mkdir -p "$to"; cp -R "$HOME/checkout/lib" "$to"'
const LISTS = 'sed "s/^ *//" "$HOME/checkout/cordis.patch.yml"'

test.each([
  [{ env: { DSH_BIN: 'no-such-dsh' } }, 1, 'Cannot find no-such-dsh'],
  [{ version: '0.1.0-rc.7' }, 1, 'needs DSH 0.1.0-rc.8 or newer'],
  [{ version: 'distributed shell' }, 1, 'says: distributed shell'],
  [{ args: ['--profile'] }, 2, '--profile needs'],
  [{ args: ['--force'] }, 2, 'Unknown argument'],
])('%j is refused before anything is written', async (setting, exitCode, message) => {
  expect(await install(setting)).toEqual({ exitCode, stderr: expect.stringContaining(message), wrote: false })
})

test.each(['0.1.0-rc.10', '0.1.0', '0.2.1rc2'])('DSH %s is accepted', async (version) => {
  expect(await install({ version, dsh: `${ADDS}; ${LISTS}` })).toMatchObject({ exitCode: 0, stderr: '' })
})

test.each([
  ['fails', 'echo no room; exit 1', 'no room'],
  ['keeps old files', LISTS, 'does not hold this build'],
  ['gives a bundle that DSH skips', ADDS, 'does not list the row loopx-goalbar'],
])('an add that %s is reported', async (_what, dsh, message) => {
  expect(await install({ dsh })).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(message) })
})

// `npm run smoke:debian`: the clean-Debian scenario in a debootstrap root under bubblewrap, for machines without Docker.
import { chownSync, existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { cached } from '../scripts/cache.mjs'
import { findProgram, needPackages, runScript, SetupError, step } from '../scripts/toolchain.mjs'
import { runFolder } from '../smoke/harness/artifacts.ts'
import { HOSTS } from '../smoke/harness/hosts.ts'
import { type Kit, makeKit, runPhases } from './kit.ts'
import { DSH, HOME, HOST_VERSION, KIT, NODE, PACKAGES, PATH, type Phase, SYSTEM_SITE, scenario, UID } from './layout.ts'

function debianRoot(): Promise<string> {
  return cached(`debian-bookworm-${PACKAGES.join('+')}`, (root: string) => {
    console.error('Building a Debian root with debootstrap')
    const mirror = process.env.DEBIAN_MIRROR || 'http://deb.debian.org/debian'
    step('debootstrap', ['--variant=minbase', `--include=${PACKAGES.join(',')}`, 'bookworm', root, mirror])
    step('chroot', [root, 'useradd', '--uid', `${UID}`, '--create-home', '--home-dir', HOME, 'tester'])
    for (const folder of [NODE, DSH, KIT]) mkdirSync(join(root, folder), { recursive: true })
    writeFileSync(join(root, 'etc', 'hosts'), '127.0.0.1 localhost\n')
  })
}

interface Machine {
  root: string
  dsh: string
  home: string
  kit: Kit
}

async function enter({ root, dsh, home, kit }: Machine, phase: Phase): Promise<number> {
  const nameService = ['/etc/hosts', '/etc/resolv.conf'].filter(existsSync)
  const network =
    phase === 'online'
      ? nameService.flatMap((file) => ['--ro-bind', file, file])
      : ['--unshare-net', '--tmpfs', SYSTEM_SITE]
  const args = [
    ['--ro-bind', root, '/'],
    ['--ro-bind', dirname(dirname(realpathSync(process.execPath))), NODE],
    ['--ro-bind', dsh, DSH],
    ['--ro-bind', kit.folder, KIT],
    ['--bind', home, HOME],
    // Not --proc, which covers parts of /proc; the kernel would then refuse DSH's own sandbox a fresh one.
    ['--bind', '/proc', '/proc'],
    ['--dev', '/dev'],
    ['--perms', '1777', '--tmpfs', '/tmp'],
    network,
    ['--die-with-parent', '--chdir', '/'],
    // A real user: one that a user namespace maps to root would own all of root's files.
    ['setpriv', `--reuid=${UID}`, `--regid=${UID}`, '--clear-groups'],
    scenario(phase),
  ].flat()
  const env = { HOME, PATH, ...(phase === 'online' && kit.networkEnv) }
  const { exitCode } = await execa(findProgram('bwrap'), args, {
    env,
    extendEnv: false,
    stdio: 'inherit',
    reject: false,
  })
  return exitCode ?? 1
}

await runScript(async () => {
  if (process.platform !== 'linux' || process.getuid?.() !== 0) {
    throw new SetupError('debootstrap needs root on Linux. Run this with sudo, or use `npm run smoke:docker`.')
  }
  needPackages({ debootstrap: () => findProgram('debootstrap') })
  const home = join(runFolder(), 'debian-home')
  mkdirSync(home)
  chownSync(home, UID, UID)
  const host = HOSTS.find(({ name }) => name === HOST_VERSION)
  if (!host) throw new SetupError(`This runs on DSH ${HOST_VERSION}. Unset SMOKE_HOST.`)
  const dsh = dirname(await host.install())
  const machine = { root: await debianRoot(), dsh, home, kit: await makeKit() }
  return runPhases('Debian smoke', (phase) => enter(machine, phase))
})

import { expect, test } from 'vitest'
import { inhibitorCommand } from '../../../src/work/awake/inhibitor.ts'

test('Linux takes the idle lock alone, and finds no program in a project', () => {
  const { file, args, env } = inhibitorCommand({ platform: 'linux', env: { PATH: '.:bin::/usr/bin' } })
  expect([file, args.filter((arg) => arg.startsWith('--what')), args.at(-1), env]).toEqual([
    'systemd-inhibit',
    ['--what=idle'],
    'cat',
    { PATH: '/usr/bin' },
  ])
})

test.for(['GNOME', 'ubuntu:GNOME'])('the desktop %s is asked through its own session', (desktop) => {
  const session = {
    DBUS_SESSION_BUS_ADDRESS: 'unix:path=/run/user/7/bus',
    XDG_RUNTIME_DIR: '/run/user/7',
    PATH: '/bin',
  }
  const { file, args, env } = inhibitorCommand({ platform: 'linux', env: { XDG_CURRENT_DESKTOP: desktop, ...session } })
  expect([file, ...args.slice(0, 2), args.at(-1), env]).toEqual([
    'gnome-session-inhibit',
    '--inhibit',
    'suspend',
    'cat',
    session,
  ])
})

test('macOS prevents idle sleep and lets the display sleep', () => {
  const { file, args } = inhibitorCommand({ platform: 'darwin', env: {} })
  expect([file, ...args]).toEqual(['/usr/bin/caffeinate', '-i', '/bin/cat'])
})

test("Windows asks for the system and not the display, through the system's own PowerShell", () => {
  const { file, args, env } = inhibitorCommand({ platform: 'win32', env: { SystemRoot: 'D:\\Win', Temp: 'D:\\T' } })
  expect(file).toBe('D:\\Win\\System32\\WindowsPowerShell\\v1.0\\powershell.exe')
  expect(env).toEqual({ SystemRoot: 'D:\\Win', Temp: 'D:\\T' })
  expect(args.at(-1)).toMatch(/::SetThreadExecutionState\(2147483649\).*In\.ReadToEnd\(\)$/)
})

test.for(['linux', 'darwin', 'win32'])('on %s it is given no key', (platform) => {
  const command = inhibitorCommand({ platform, env: { DEEPSEEK_API_KEY: 'sk-secret', PATH: '/bin' } })
  expect(JSON.stringify(command)).not.toContain('sk-secret')
})

// Each import rule is shown a file that breaks it, so that a mistyped pattern cannot pass in silence.
import { globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { ROOT } from '../../scripts/cache.mjs'
import { scratch, write } from '../platform/runtime/scratch.ts'

/** A file, what it imports, and the rule that must refuse it. */
const CASES = [
  ['wire/a.ts', '../platform/host/loop/feed.ts', 'wire-imports'],
  ['wire/b.ts', 'node:fs', 'browser-code-has-no-node'],
  ['platform/a.ts', '../turns/gate.ts', 'platform-imports'],
  ['platform/system/a.ts', '../runtime/install.ts', 'platform-system-imports'],
  ['platform/runtime/a.ts', '../loopx/ask.ts', 'platform-runtime-imports'],
  ['platform/host/a.ts', '../loopx/ask.ts', 'platform-host-imports'],
  ['platform/host/b.ts', '@deepseek-ai/dsh-agent', 'dsh-is-for-types-only'],
  ['platform/loopx/a.ts', '../host/loop/feed.ts', 'platform-loopx-imports'],
  ['platform/git/a.ts', '../host/loop/feed.ts', 'platform-git-imports'],
  ['platform/saved-settings/a.ts', '../loopx/ask.ts', 'platform-saved-settings-imports'],
  ['turns/a.ts', '../goal/service.ts', 'turns-imports'],
  ['turns/b.ts', '../platform/loopx/ask.ts', 'turns-imports'],
  ['goal/a.ts', '../work/driver/index.ts', 'goal-imports'],
  ['work/undo/a.ts', '../../rows/driver.ts', 'work-imports'],
  ['views/board/a.ts', '../../work/driver/index.ts', 'views-imports'],
  ['rows/a.ts', '../programs/client/a.ts', 'rows-imports'],
  ['memory/b.ts', '../goal/service.ts', 'memory-imports'],
  ['programs/client/a.ts', '../../views/goalbar/index.ts', 'programs-client-imports'],
  ['programs/companion/a.ts', '../../goal/service.ts', 'programs-companion-imports'],
  ['programs/cli/b.ts', '../client/a.ts', 'programs-cli-imports'],
  ['observer/a.ts', '../platform/runtime/install.ts', 'observer-imports'],
  ['observer/b.ts', '../platform/host/row.ts', 'observer-cannot-act'],
  ['observer/c.ts', 'node:https', 'observer-cannot-act'],
  ['rows/observer.ts', 'node:timers/promises', 'observer-cannot-act'],
  ['work/resume/a.ts', '../driver/index.ts', 'features-stay-apart'],
  ['views/status/a.ts', '../goalbar/index.ts', 'features-stay-apart'],
  ['memory/a.ts', 'execa', 'only-system-starts-processes'],
  ['platform/runtime/b.ts', 'execa', 'only-system-starts-processes'],
  ['programs/cli/a.ts', 'node:child_process', 'only-system-starts-processes'],
  ['work/init/a.ts', '@deepseek-ai/dsh-agent', 'only-host-names-dsh'],
  ['platform/host/row.ts', 'execa', 'only-system-starts-processes'],
]
const ALLOWED = [
  ['rows/driver.ts', '../work/driver/index.ts'],
  ['programs/cli/index.ts', '../../views/goalbar/index.ts'],
  ['work/driver/index.ts', '../../goal/service.ts'],
  ['work/driver/wait.ts', './index.ts'],
  ['views/goalbar/index.ts', '../../platform/loopx/ask.ts'],
  ['goal/service.ts', '../turns/gate.ts'],
  ['platform/loopx/ask.ts', '../runtime/install.ts'],
  ['platform/runtime/install.ts', '../system/process.ts'],
  ['platform/system/process.ts', 'execa'],
  ['turns/gate.ts', '../platform/host/messages.ts'],
  ['observer/index.ts', '../platform/host/loop/feed.ts'],
  ['platform/host/loop/feed.ts', 'node:events'],
  ['platform/host/messages.ts', 'node:crypto'],
]

test('the import rules refuse what runs the wrong way, and nothing else', async ({ onTestFinished }) => {
  const cwd = mkdtempSync(join(tmpdir(), 'import-rules-'))
  onTestFinished(() => rmSync(cwd, { recursive: true }))
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'))
  for (const [name, imported] of [...CASES, ...ALLOWED]) {
    const file = join(cwd, 'src', name)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, `import '${imported}'\n`)
  }

  const args = ['src', '--config', join(ROOT, '.dependency-cruiser.mjs'), '--output-type', 'json']
  const { stdout } = await execa(join(ROOT, 'node_modules', '.bin', 'depcruise'), args, { cwd, reject: false })

  const { violations } = JSON.parse(stdout).summary
  const broken = (name) => violations.filter(({ from }) => from === `src/${name}`).map(({ rule }) => rule.name)
  for (const [name, , rule] of CASES) expect(broken(name), name).toContain(rule)
  for (const [name] of ALLOWED) expect(broken(name), name).toEqual([])
})

test('a cycle is refused even when only types go round', async () => {
  const cwd = scratch()
  write(join(cwd, 'smoke', 'a.ts'), "import type { B } from './b.ts'\nexport type A = B[]\n")
  write(join(cwd, 'smoke', 'b.ts'), "import type { A } from './a.ts'\nexport type B = { a: A }\n")

  const args = ['smoke', '--config', join(ROOT, '.dependency-cruiser.mjs')]
  const { stdout } = await execa(join(ROOT, 'node_modules', '.bin', 'depcruise'), args, { cwd, reject: false })

  expect(stdout).toContain('no-cycles')
})

test('only turns/ queues a message on an agent, or ends its turn', () => {
  const queues = /\.(followup|steer)\(|agent\.(inject|send|cancel)\(|inbox\.(append|prepend|splice|replace)\(/i
  const cwd = join(ROOT, 'src')
  const files = globSync('**/*.{ts,tsx}', { cwd }).filter((file) => queues.test(readFileSync(join(cwd, file), 'utf8')))
  expect([...new Set(files.map((file) => file.split('/')[0]))]).toEqual(['turns'])
})

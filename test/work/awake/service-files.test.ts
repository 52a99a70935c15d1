// The service files of the manual, as a reader would copy them.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished, test } from 'vitest'
import { findProgram, systemPython } from '../../../scripts/toolchain.mjs'

const manual = readFileSync(new URL('../../../docs/overnight.md', import.meta.url), 'utf8')
const block = (language) => new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'm').exec(manual)[1]
// It comes only with systemd itself, which a test run should not install.
const analyze = findProgram('systemd-analyze')

test.skipIf(!analyze)('systemd-analyze accepts the unit, and would notice a misspelling', async () => {
  const home = mkdtempSync(join(tmpdir(), 'unit-'))
  onTestFinished(() => rmSync(home, { recursive: true }))
  async function verify(text) {
    const file = join(home, 'dsh.service')
    writeFileSync(file, text)
    const options = { env: { HOME: home, XDG_RUNTIME_DIR: home }, extendEnv: false, all: true }
    return (await execa(analyze, ['--user', '--man=no', 'verify', file], options)).all
  }
  const unit = block('ini')
  expect(unit).toMatch(/^Restart=always$/m)
  // It only warns of a line that it ignores, and may also warn of the machine's own units.
  expect(await verify(unit)).not.toContain('dsh.service')
  expect(await verify(unit.replace('Restart=', 'Restrat='))).toMatch(/dsh\.service.*Restrat/)
})

test('the launchd file is a property list that keeps DSH running', async () => {
  const read = 'import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))'
  const { stdout } = await execa(systemPython(), ['-I', '-c', read], { input: block('xml') })
  const job = JSON.parse(stdout)
  expect(job).toMatchObject({ Label: 'local.dsh', KeepAlive: true })
  expect(job.ProgramArguments.at(-1)).toContain('exec dsh --profile web --no-open')
})

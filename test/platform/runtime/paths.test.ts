// DSH's own calls and the launcher must choose the same root, so each case is put to both.
import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { systemPython } from '../../../scripts/toolchain.mjs'
import { loopxStateRoot, pythonFile } from '../../../src/platform/runtime/paths.ts'
import { scratch, write } from './scratch.ts'

const ASK =
  'import runpy,sys,pathlib as p; print(runpy.run_path(sys.argv[1])["state_root"](p.Path.cwd(), p.Path.home(), False))'
const LOCAL = 'project/.loopx/runtime'
const REGISTRY = 'project/.loopx/registry.json'
const declaring = (root) => JSON.stringify({ common_runtime_root: root })

function layOut(files) {
  const HOME = scratch()
  mkdirSync(join(HOME, 'project'))
  for (const [name, text] of Object.entries(files)) write(join(HOME, name), text)
  return { HOME, cwd: join(HOME, 'project') }
}

test.each([
  ['a new project', {}, '.loopx'],
  ['an older LoopX home', { '.codex/loopx/registry.global.json': '{}' }, '.codex/loopx'],
  ['state in the project', { [`${LOCAL}/x`]: '' }, LOCAL],
  ['a usual root beside a stray local folder', { [`${LOCAL}/x`]: '', [REGISTRY]: declaring('~/.loopx') }, '.loopx'],
  ['a moved project', { [`${LOCAL}/x`]: '', [REGISTRY]: declaring('/old/.loopx/runtime') }, LOCAL],
  ['a strict registry with a BOM', { [REGISTRY]: `\uFEFF[{},${declaring('state')}]` }, 'project/state'],
  ['a broken registry', { [REGISTRY]: '{' }, '.loopx'],
])('%s', async (_, files, expected) => {
  const { HOME, cwd } = layOut(files)
  const launcher = await execa(systemPython(), ['-I', '-c', ASK, pythonFile('launcher.py')], { cwd, env: { HOME } })
  expect([loopxStateRoot(cwd, { HOME }), launcher.stdout]).toEqual([join(HOME, expected), join(HOME, expected)])
})

test('a project cannot send our calls elsewhere, unless the user names that folder', () => {
  const { HOME, cwd } = layOut({ [REGISTRY]: declaring('../other') })
  expect(() => loopxStateRoot(cwd, { HOME })).toThrow('outside both')
  expect(loopxStateRoot(cwd, { HOME, LOOPX_RUNTIME_ROOT: '~/other' })).toBe(join(HOME, 'other'))
})

test.each(['other', 'not-yet-there'])('nor by a link to %s', (target) => {
  const { HOME, cwd } = layOut({ [REGISTRY]: declaring('.loopx/runtime'), 'other/x': '' })
  symlinkSync(join(HOME, target), join(HOME, LOCAL))
  expect(() => loopxStateRoot(cwd, { HOME })).toThrow('outside both')
})

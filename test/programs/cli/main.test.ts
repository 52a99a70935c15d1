import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '../../platform/runtime/scratch.ts'
import { commandIn } from './command.ts'

test("memory commands get the caller's folder, stdin and exit code, with no LoopX installed", async () => {
  const home = scratch()
  const { run } = commandIn(home, { PYTHONHOME: join(home, 'nothing'), LC_ALL: 'C' })
  const [cwd, elsewhere] = ['项目', 'other'].map((name) => join(home, name))
  for (const folder of [cwd, elsewhere]) mkdirSync(folder)
  const hits = async (cwd) => JSON.parse((await run(['memory', 'search', '--json', '周五'], { cwd })).stdout).hits

  const noted = await run(['memory', 'note', '--scope', 'project', '--no-scan', '-'], { cwd, input: '周五不要发布' })

  expect(noted).toMatchObject({ exitCode: 0 })
  expect(await hits(cwd)).toEqual([expect.objectContaining({ text: expect.stringContaining('周五不要发布') })])
  expect(await hits(elsewhere)).toEqual([])
  expect(await run(['memory', 'scan', '--nope'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('--nope'),
  })
  expect(existsSync(join(home, '.agents'))).toBe(false)
})

test("memory commands learn secrets from the caller's environment", async () => {
  const secrets = { DEEPSEEK_API_KEY: 'zqxjkvbwpfh', PYTHONANYWHERE_TOKEN: 'wmgdtrnplcy' }
  const { run } = commandIn(scratch(), secrets)
  const { stdout } = await run(['memory', 'note', '--no-scan', `try ${Object.values(secrets).join(' or ')} today`])
  expect(JSON.parse(stdout).entry).toContain('try <REDACTED:literal-secret> or <REDACTED:literal-secret> today')
})

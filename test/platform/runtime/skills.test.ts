// Replies that a healthy LoopX never gives. test/platform/runtime/install.test.ts has the real ones.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ensureSkills } from '../../../src/platform/runtime/install/skills.ts'
import { scratch, write } from './scratch.ts'

const reply = (fields) => ({ schema_version: 'loopx_workflow_skill_install_v0', ok: true, ...fields })
const inspected = (required) => reply({ install_required: required, before: { required_skill_ids: ['loopx'] } })
const replying =
  (...replies) =>
  async () => ({ exitCode: 0, stdout: JSON.stringify(replies.shift()) ?? '', stderr: '' })

test('skills that are in place are not installed again', async () => {
  expect(await ensureSkills(replying(inspected(false)), '/s')).toEqual({ ids: ['loopx'], changed: false })
})

test("a user's own skill under another of LoopX's names is not replaced", async () => {
  const folder = scratch()
  write(join(folder, 'loopx-project', 'SKILL.md'), 'Mine.')
  const needed = reply({ install_required: true, before: { required_skill_ids: ['loopx', 'loopx-project'] } })
  await expect(ensureSkills(replying(needed), folder)).rejects.toThrow('named loopx-project')
})

test.each([
  ['an unknown status', [reply({ installed: { 'loopx-project': 'merged' } })], 'skill_status_unknown'],
  ['an unknown entry status', [reply({ entry: { status: 'merged' } })], 'skill_status_unknown'],
  ['a refusal', [reply({ ok: false })], 'skills_failed'],
  ['no reply', [], 'skills_failed'],
  [
    'an install that does not read back',
    [reply({ after: { ready: false, required_skill_ids: ['loopx'] } })],
    'skills_failed',
  ],
])('%s is a failure', async (_, replies, code) => {
  await expect(ensureSkills(replying(inspected(true), ...replies), '/s')).rejects.toMatchObject({ code })
})

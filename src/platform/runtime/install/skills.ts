import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { Failure, type Hint } from '../../../wire/failure.ts'
import { discardLeftover, namesIn, parseJson } from '../../system/files.ts'
import type { RunResult } from '../../system/process.ts'

export type RunLoopx = (args: readonly string[]) => Promise<RunResult>

const SkillId = z.string().regex(/^\w[\w.-]*$/)

const Readback = z.object({ required_skill_ids: z.array(SkillId), ready: z.boolean().optional() })

const Reply = z.object({
  schema_version: z.literal('loopx_workflow_skill_install_v0'),
  ok: z.boolean(),
  entry: z.object({ status: z.string() }).nullish(),
  install_required: z.boolean().optional(),
  installed: z.record(z.string(), z.string()).optional(),
  before: Readback.optional(),
  after: Readback.optional(),
})
type Reply = z.infer<typeof Reply>
export type SkillInspection = Reply

const WRITTEN = ['created', 'updated', 'upgraded_legacy_managed']
const IN_THE_WAY = ['skipped_user_file', 'preserved_existing_loopx_skill']
const KNOWN = [...WRITTEN, ...IN_THE_WAY, 'unchanged', 'would_create']

function skillsFailed(cause: string): Failure {
  const hint: Hint = ({ retry }) =>
    `Check that the skills folder under DSH_AGENTS_HOME is writable and has room, then run ${retry}.`
  return new Failure('skills_failed', `LoopX's skills are not in place: ${cause}.`, hint)
}

function skillConflict(id: string): Failure {
  const hint: Hint = ({ retry }) =>
    `Move or rename skills/${id} under DSH_AGENTS_HOME (by default ~/.agents), then run ${retry}.`
  return new Failure('skill_conflict', `A skill of your own is named ${id}; it was left as it is.`, hint)
}

async function workflowSkills(runLoopx: RunLoopx, folder: string, ...mode: string[]): Promise<Reply | undefined> {
  // Bare `loopx`, as in the other skills and in every command that LoopX prints: the launcher is on the model's PATH.
  const target = ['--skills-dir', folder, '--host-surface', 'deepseek-harness-native', '--cli-bin', 'loopx']
  return parseJson(Reply, (await runLoopx(['--format', 'json', 'workflow-skills', ...mode, ...target])).stdout)
}

function requireUsableReply(reply: Reply | undefined): Reply {
  if (!reply) throw skillsFailed('its reply could not be read')
  const statuses = [...Object.values(reply.installed ?? {}), ...(reply.entry ? [reply.entry.status] : [])]
  if (statuses.some((status) => IN_THE_WAY.includes(status))) throw skillConflict('loopx')
  if (!statuses.every((status) => KNOWN.includes(status))) {
    const hint = 'Update dsh-loopx-plugin, or use an older LoopX.'
    throw new Failure('skill_status_unknown', 'LoopX reported a skill status that this plugin does not know.', hint)
  }
  if (!reply.ok) throw skillsFailed('it refused to install them')
  return reply
}

/** What LoopX says of the skills in `folder`, if it can find those that it ships. Writes nothing. */
export async function inspectSkills(runLoopx: RunLoopx, folder: string): Promise<SkillInspection | undefined> {
  const reply = await workflowSkills(runLoopx, folder)
  return reply?.ok ? reply : undefined
}

async function makeWay(folder: string, ids: readonly string[]): Promise<void> {
  // LoopX spares a user's own `loopx`, but would replace a folder that has any of its other names.
  const unmarked = (id: string): boolean =>
    id !== 'loopx' &&
    existsSync(join(folder, id, 'SKILL.md')) &&
    !namesIn(join(folder, id)).some((name) => name.startsWith('.loopx'))
  const theirs = existsSync(join(folder, '.loopx-skill-install.json')) ? undefined : ids.find(unmarked)
  if (theirs) throw skillConflict(theirs)
  // An install that was killed leaves these, and LoopX refuses to go on while they are there.
  for (const name of namesIn(folder)) {
    if (/^\.loopx[\w-]*\.(previous\.\d+|tmp\.\w+)$/.test(name)) await discardLeftover(join(folder, name))
  }
}

/** Installs the skills into `folder` if LoopX says that is needed. `known` saves asking the same LoopX twice. */
export async function ensureSkills(
  runLoopx: RunLoopx,
  folder: string,
  known?: SkillInspection,
): Promise<{ ids: string[]; changed: boolean }> {
  const state = requireUsableReply(known ?? (await workflowSkills(runLoopx, folder)))
  let readback = state.before
  // Installing takes a lock and may retire copies elsewhere, so it is never done for nothing.
  const changed = state.install_required !== false
  if (changed) {
    await makeWay(folder, readback?.required_skill_ids ?? [])
    const { after } = requireUsableReply(await workflowSkills(runLoopx, folder, '--install'))
    readback = after?.ready ? after : undefined
  }
  if (!readback?.required_skill_ids.includes('loopx')) throw skillsFailed('they did not read back')
  return { ids: readback.required_skill_ids, changed }
}

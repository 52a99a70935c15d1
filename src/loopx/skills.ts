import { z } from 'zod'
import { parseJson } from '../runtime/files.ts'
import type { RunResult } from '../runtime/types.ts'
import { Failure } from '../shared/failure.ts'

export type Ask = (args: readonly string[]) => Promise<RunResult>

const SkillId = z.string().regex(/^\w[\w.-]*$/)

const Reply = z.object({
  schema_version: z.literal('loopx_workflow_skill_install_v0'),
  ok: z.boolean(),
  entry: z.object({ status: z.string() }).nullish(),
  install_required: z.boolean().optional(),
  installed: z.record(z.string(), z.string()).optional(),
  before: z.object({ required_skill_ids: z.array(SkillId) }).optional(),
})
type Reply = z.infer<typeof Reply>

const WRITTEN = ['created', 'updated', 'upgraded_legacy_managed']
const IN_THE_WAY = ['skipped_user_file', 'preserved_existing_loopx_skill']
const KNOWN = [...WRITTEN, ...IN_THE_WAY, 'unchanged', 'would_create']

function skillsFailed(cause: string): Failure {
  const hint = 'Check that the skills folder under DSH_AGENTS_HOME is writable and has room, then run /loopx-init.'
  return new Failure('skills_failed', `LoopX's skills are not in place: ${cause}.`, hint)
}

async function workflowSkills(ask: Ask, folder: string, ...mode: string[]): Promise<Reply | undefined> {
  // Bare `loopx`, as in the other skills and in every command that LoopX prints: the launcher is on the model's PATH.
  const target = ['--skills-dir', folder, '--host-surface', 'deepseek-harness-native', '--cli-bin', 'loopx']
  return parseJson(Reply, (await ask(['--format', 'json', 'workflow-skills', ...mode, ...target])).stdout)
}

function checked(reply: Reply | undefined): Reply {
  if (!reply) throw skillsFailed('its reply could not be read')
  const statuses = [...Object.values(reply.installed ?? {}), ...(reply.entry ? [reply.entry.status] : [])]
  if (statuses.some((status) => IN_THE_WAY.includes(status))) {
    const hint = 'Move or rename skills/loopx under DSH_AGENTS_HOME (by default ~/.agents), then run /loopx-init.'
    throw new Failure('skill_conflict', 'A skill of your own is named loopx; it was left as it is.', hint)
  }
  if (!statuses.every((status) => KNOWN.includes(status))) {
    const hint = 'Update dsh-loopx-plugin, or use an older LoopX.'
    throw new Failure('skill_status_unknown', 'LoopX reported a skill status that this plugin does not know.', hint)
  }
  if (!reply.ok) throw skillsFailed('it refused to install them')
  return reply
}

/** Whether this LoopX can find the skills that it ships. Writes nothing. */
export async function offersSkills(ask: Ask, emptyFolder: string): Promise<boolean> {
  return (await workflowSkills(ask, emptyFolder))?.ok === true
}

/** Installs the skills into `folder` if LoopX says that is needed, and reads them back. */
export async function ensureSkills(ask: Ask, folder: string): Promise<{ ids: string[]; changed: boolean }> {
  let state = checked(await workflowSkills(ask, folder))
  // Installing takes a lock and may retire copies elsewhere, so it is never done for nothing.
  const changed = state.install_required !== false
  if (changed) {
    checked(await workflowSkills(ask, folder, '--install'))
    state = checked(await workflowSkills(ask, folder))
  }
  const ids = state.before?.required_skill_ids ?? []
  if (state.install_required !== false || !ids.includes('loopx')) throw skillsFailed('they did not read back')
  return { ids, changed }
}

// The terms that every goal of a repository is born with, unless it has its own. They lie outside the repository,
// where the model cannot write, in a file each, so that two processes never undo each other's change.
import { readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { repositoryRoot } from '../platform/git/repository-root.ts'
import { stateFolder } from '../platform/system/dsh-home.ts'
import { parseJson, replacePrivateFileSync } from '../platform/system/files.ts'
import { sha256 } from '../platform/system/hash.ts'
import { personLanguage } from '../platform/system/language.ts'
import type { Change } from './events.ts'
import type { Terms } from './goal.ts'
import { defaultLimitIn, Limits } from './limits.ts'

const Values = z.object({
  check: z.string().min(1),
  budget: Limits.strict().refine((limits) => Object.keys(limits).length > 0),
  setup: z.string().min(1),
})
type Values = z.infer<typeof Values>

export interface ProjectTerms extends Partial<Values> {
  /** Those that were set, and cannot be read. */
  damaged?: (keyof Terms)[]
}

const fileOf = (repository: string, name: keyof Terms): string =>
  join(stateFolder(), 'project-terms-v1', sha256(repository), `${name}.json`)

export async function readProjectTerms(folder: string): Promise<ProjectTerms> {
  const repository = await repositoryRoot(folder)
  const terms: ProjectTerms = {}
  for (const name of Values.keyof().options) {
    const text = await readFile(fileOf(repository, name), 'utf8').catch(({ code }) => (code === 'ENOENT' ? null : ''))
    if (text === null) continue
    const stored = parseJson(z.object({ version: z.literal(1), value: Values.shape[name] }), text)
    Object.assign(terms, stored ? { [name]: stored.value } : { damaged: [...(terms.damaged ?? []), name] })
  }
  return terms
}

/** Null removes it. */
export async function saveProjectTerm<Name extends keyof Terms>(
  folder: string,
  name: Name,
  value: Values[Name] | null,
): Promise<void> {
  const project = await repositoryRoot(folder)
  if (value === null) await rm(fileOf(project, name), { force: true })
  else replacePrivateFileSync(fileOf(project, name), JSON.stringify({ version: 1, project, value }), { flush: true })
}

/** A goal's `own` terms outrank the project's, also where they say that there is to be none. */
export function withProjectTerms({ check, budget, setup }: ProjectTerms, own: Terms): Terms {
  return {
    check: own.check ?? (check ? { command: check, by: 'person', used: false, ofProject: true } : undefined),
    budget: own.budget ?? (budget && { limits: budget, used: false, ofProject: true }),
    setup: own.setup ?? (setup ? { command: setup, ofProject: true } : undefined),
  }
}

/** With the default limit. A term that cannot be read counts as lost, so the goal waits for the person. */
export function termEvents(project: ProjectTerms, own: Terms): Change[] {
  const { check, budget, setup } = withProjectTerms(project, own)
  const changes: (Change | false | undefined)[] = [
    { type: 'default_limit', limit: defaultLimitIn(personLanguage()) },
    check && { type: 'check', command: check.command, by: check.by, ofProject: check.ofProject },
    budget && { type: 'budget', limits: budget.limits, ofProject: budget.ofProject },
    setup && { type: 'setup', ...setup },
    project.damaged?.some((name) => !own[name]) && { type: 'lost', count: 1 },
  ]
  return changes.flatMap((change) => change || [])
}

/** The events that give a goal its terms, when it is born in that folder. It needs no conversation and no DSH. */
export async function termsFor(folder: string, own: Terms): Promise<Change[]> {
  return termEvents(await readProjectTerms(folder), own)
}

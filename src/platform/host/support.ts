// Which of our features the running DSH lacks a service for. Such a feature would otherwise just never start.
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { orUndefined } from '../../wire/failure.ts'
import { describeUnsupported, FEATURES, type Feature } from '../../wire/features.ts'
import { stateFolder } from '../system/dsh-home.ts'
import type { Env } from '../system/environment.ts'
import { parseJson, readText, replaceFile } from '../system/files.ts'
import { dshVersion, isHeadless, whenBooted } from './profile.ts'
import { say, unloadSignal } from './row.ts'
import type { Context } from './types.ts'

/** Each is a service with a member of it, or a list of those of which one will do. */
const NEEDS: Record<Feature, (string | string[])[]> = {
  goals: ['agents.get', 'agents.list'],
  commands: ['commands.register'],
  shell_variables: ['shellEnv.register'],
  check: ['shell.resolve', ['shell.execute', 'shell.run'], 'sandboxPolicy.resolve'],
  reviewer: ['llm.stream'],
  jobs: ['jobs.list'],
  waking: ['webServer.register', 'typert.lookups.get'],
  queue: [
    ['sessionController.create', 'apiProxy.sessions.create'],
    'permissionPresets.set',
    'sessionProjections.snapshot',
  ],
  fallback: ['webServer.register', 'llm.resolveModelInfo'],
  page: ['webServer.register', ['connection.fetch.register', 'connection.rpc.handle']],
  memory_tab: ['webServer.register', ['connection.admit', 'connection.requestRejection', 'connection.trustedHosts']],
  memory_tool: ['tools.register'],
  recall: ['systemPrompt.assemble'],
  backfill: ['sessionPersistence.list'],
}

export function unsupportedFeatures(ctx: Context): Feature[] {
  function has(path: string): boolean {
    const [service = '', ...members] = path.split('.')
    const read = (): unknown =>
      members.reduce((owner, member) => Reflect.get(owner as object, member), ctx.get(service))
    return orUndefined(read) !== undefined
  }
  return FEATURES.filter((feature) => !NEEDS[feature].every((need) => [need].flat().some(has)))
}

const Gaps = z.object({ version: z.literal(1), dsh: z.string().optional(), unsupported: z.array(z.enum(FEATURES)) })
type Gaps = z.infer<typeof Gaps>

const gapsFile = (env?: Env): string => join(stateFolder(env), 'unsupported.json')

/** Says them on DSH's terminal, and keeps them for `doctor`, which has no DSH to ask. A headless run needs few of them. */
export async function reportUnsupported(ctx: Context): Promise<void> {
  const unloaded = unloadSignal(ctx)
  await whenBooted(ctx)
  if (unloaded.aborted || isHeadless(ctx)) return
  const gaps: Gaps = { version: 1, dsh: dshVersion(ctx), unsupported: unsupportedFeatures(ctx) }
  const line = describeUnsupported(gaps.unsupported, 'en')
  if (!line) return rm(gapsFile(), { force: true })
  say(line)
  await replaceFile(gapsFile(), JSON.stringify(gaps))
}

/** What the DSH that started last lacked, if anything. */
export async function readUnsupported(env: Env): Promise<Gaps | undefined> {
  return parseJson(Gaps, await readText(gapsFile(env)))
}

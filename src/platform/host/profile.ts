// What the running DSH is and has: its version, its way of starting, its archive, credentials and models.

import { readFileSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { orUndefined } from '../../wire/failure.ts'
import type { Route } from './loop/requests.ts'
import type { Context } from './types.ts'

/** For people to read. Code tests for features instead. */
export function dshVersion(ctx: Context): string | undefined {
  const program = process.argv[1] ?? ''
  const manifests = [
    () => (ctx.get('profileContext') as { installAnchor: string }).installAnchor,
    () => join(realpathSync(program), '..', '..', 'package.json'),
    // The 0.1.5 wheel starts beside the package, in an embedded file system where `realpath` fails.
    () => join(program, '..', 'node_modules', '@deepseek-ai', 'dsh', 'package.json'),
  ]
  return manifests.map((manifest) => orUndefined(() => versionAt(manifest()))).find(Boolean)
}

function versionAt(manifest: string): string | undefined {
  const { name, version } = JSON.parse(readFileSync(manifest, 'utf8'))
  return name.startsWith('@deepseek-ai/dsh') ? version : undefined
}

export function isArchived(ctx: Context, id: string): boolean {
  const workspaces = ctx.get('workspaceRegistry') as { archivedSessionIds: readonly string[] } | undefined
  return workspaces?.archivedSessionIds.includes(id) ?? false
}

/** The folder of the configuration that DSH's loader has read. */
export function profileFolder(ctx: Context): string | undefined {
  return orUndefined(() => fileURLToPath((ctx.root as Context & { baseUrl: string }).baseUrl))
}

export function isHeadless(ctx: Context): boolean {
  return ctx.get('headlessStartup') !== undefined
}

/** Resolves when every row of the profile has been applied. */
export async function whenBooted(ctx: Context): Promise<void> {
  await (ctx.get('loader') as { await(): Promise<unknown> } | undefined)?.await()
}

const LONGEST_SHUTDOWN_MS = 10_000

/** The way to end DSH in good order, with its logs written and its commands ended. It outlasts the row. */
export function exitOf(ctx: Context): () => void {
  const exit = ctx.get('appExit') as ((code: number) => void) | undefined
  return () => {
    setTimeout(() => process.exit(1), LONGEST_SHUTDOWN_MS).unref()
    exit?.(0)
  }
}

interface Credentials {
  resolve(name: string): Promise<{ value: string } | undefined>
}

/** DSH's credential of that name, or else the environment variable. A profile may have no store of credentials. */
export async function readCredential(ctx: Context, name: string): Promise<string | undefined> {
  const credentials = ctx.get('credentials') as Credentials | undefined
  try {
    return (await credentials?.resolve(name))?.value ?? process.env[name]
  } catch {
    // The store refuses a name that it could not hold.
    return process.env[name]
  }
}

export async function offersModel(ctx: Context, { provider, model }: Route): Promise<boolean> {
  const llm = ctx.get('llm') as { resolveModelInfo(provider: string, model: string): unknown }
  try {
    return !!(await llm.resolveModelInfo(provider, model))
  } catch {
    return false
  }
}

import { join, resolve } from 'node:path'
import { z } from 'zod'
import { flag } from '../platform/saved-settings/store.ts'
import { dshHome } from '../platform/system/dsh-home.ts'
import { type Env, typedPath } from '../platform/system/environment.ts'

const budget = z.int().min(0).max(65_536).default(2048)

const routePrefix = z
  .string()
  .transform((typed) => `/${typed.trim().replace(/^\/+|\/+$/g, '')}`)
  .refine((path) => /^(\/[\w~-][\w.~-]*)+$/.test(path), 'expected a path such as /dsh-agent-memory')
  .refine((path) => !/^\/(api|plugins|assets)(\/|$)/.test(path), 'DSH uses that path itself')

export const Settings = z.strictObject({
  storeRoot: z.string().nullish(),
  dshHome: z.string().nullish(),
  capture: flag.default(true),
  backfillDelayMs: z.int().min(0).max(3_600_000).default(60_000),
  breakerThreshold: z.int().min(1).default(5),
  routePrefix: routePrefix.default('/dsh-agent-memory'),
  allowUnfencedPanel: flag.default(false),
  agentsWarnBytes: z.int().min(0).default(20_000),
  recall: z
    .preprocess((value) => (value === false ? 'off' : value), z.enum(['auto', 'conversation', 'turn', 'off']))
    .default('auto'),
  sessionInjectMax: budget,
  projectInjectMax: budget,
  matchesInjectMax: budget,
  promoteSnapshots: flag.default(true),
})
export type Settings = z.infer<typeof Settings>

export interface Places {
  dshHome: string
  storeRoot: string
}

const USUAL_STORE = 'agent-memory'

export function usualPlaces(): Places {
  return { dshHome: dshHome(), storeRoot: join(dshHome(), USUAL_STORE) }
}

/** Relative paths count from DSH's home, so that the store does not move with the folder that DSH was started in. */
export function placesOf(settings: Settings, env: Env = process.env): Places {
  const home = resolve(dshHome(env), typedPath(settings.dshHome ?? undefined, env) ?? '')
  const root = typedPath(settings.storeRoot ?? undefined, env)
  const fromEnv = typedPath(env.AGENT_MEMORY_ROOT, env)
  return { dshHome: home, storeRoot: root ? resolve(home, root) : resolve(fromEnv ?? join(home, USUAL_STORE)) }
}

import { asFailure, Failure, onUnexpectedError } from '../../wire/failure.ts'
import { logUnexpectedError } from '../system/error-log.ts'
import type { Context } from './types.ts'

/** One line on DSH's terminal. `ctx.logger` prints nothing there. */
export function say(text: string): void {
  console.error(`[loopx] ${text}`)
}

const SAY_AGAIN_MS = 60 * 60_000
let diskFullSaidAt = Number.NEGATIVE_INFINITY

/** A full disk fails everything at once, again and again, so it is named once. */
export function sayFailure(what: string, error: unknown): void {
  const { code, line } = asFailure(error)
  if (code === 'disk_full' && Date.now() < diskFullSaidAt + SAY_AGAIN_MS) return
  if (code === 'disk_full') diskFullSaidAt = Date.now()
  say(`${what}: ${line}`)
}

/** `action` with its faults printed instead of thrown: a throw or an unhandled rejection would end DSH. */
export function guarded<A extends unknown[]>(what: string, action: (...args: A) => unknown): (...args: A) => void {
  const report = (error: unknown): void => sayFailure(what, error)
  return (...args) => {
    try {
      const result = action(...args)
      if (result instanceof Promise) result.catch(report)
    } catch (error) {
      report(error)
    }
  }
}

/** Runs `use` once all of `services` exist, which in some profiles is never. A row's own `inject` would fail the boot. */
export function withServices(ctx: Context, services: readonly string[], use: (ctx: Context) => unknown): void {
  ctx.inject(services, guarded(`Setting up ${services.join(', ')}`, use))
}

/** Aborts when the row unloads. */
export function unloadSignal(ctx: Context): AbortSignal {
  const unloaded = new AbortController()
  ctx.effect(() => () => unloaded.abort())
  return unloaded.signal
}

interface Issue {
  path: readonly PropertyKey[]
  message: string
}

/** The part of a zod schema that a row needs. */
interface Schema<T> {
  safeParse(
    config: unknown,
    options: { jitless: true },
  ): { success: true; data: T } | { success: false; error: { issues: readonly Issue[] } }
}

/** Not zod's, so that the observer's bundle need not hold a second copy of it. */
export const NO_SETTINGS: Schema<undefined> = {
  safeParse: (config) =>
    JSON.stringify(config) === '{}'
      ? { success: true, data: undefined }
      : { success: false, error: { issues: [{ path: [], message: 'this row takes none' }] } },
}

/** A row's `apply`. A bad setting or a fault in `setup` switches off this row alone. */
export function defineRow<T>(
  id: string,
  schema: Schema<T>,
  setup: (ctx: Context, settings: T) => unknown,
): (ctx: Context, config?: unknown) => Promise<void> {
  // An arrow function: Cordis calls anything that has a prototype with `new`.
  return async (ctx, config) => {
    onUnexpectedError(logUnlessCancelled)
    try {
      // Without `jitless`, zod would compile a parser for this one use.
      const parsed = schema.safeParse(config ?? {}, { jitless: true })
      if (!parsed.success) throw badSettings(id, parsed.error.issues)
      await setup(ctx, parsed.data)
    } catch (error) {
      say(`${id} is off. ${asFailure(error).line}`)
    }
  }
}

/** DSH aborts a turn's signal with a plain `{ kind }`, which the work in hand then throws. */
function logUnlessCancelled(error: unknown): void {
  const isCancelCause = typeof error === 'object' && error !== null && !(error instanceof Error) && 'kind' in error
  if (!isCancelCause) logUnexpectedError('DSH', error)
}

function badSettings(id: string, issues: readonly Issue[]): Failure {
  // zod's messages name what was expected and never quote the value, which may be a secret.
  const faults = issues.map(({ path, message }) => `${path.join('.') || 'config'} (${message})`).join(', ')
  return new Failure('bad_setting', `Bad setting: ${faults}.`, `Correct row ${id} in the profile's cordis.patch.yml.`)
}

interface Hosted<T> {
  value: T
  users: number
  remove(): void
}

/**
 * A Cordis service that lives as long as any row uses it. It is hosted on the root context, because a service that
 * belonged to one row would take the others down when that row is disabled.
 */
export function sharedService<T extends { close(): void }>(
  ctx: Context,
  name: string,
  create: (root: Context) => T,
): T {
  const root = rootOf(ctx)
  const hosted = (root.get(name) as Hosted<T> | undefined) ?? host(root, name, create(root))
  ctx.effect(() => {
    hosted.users += 1
    return () => {
      hosted.users -= 1
      if (hosted.users === 0) hosted.remove()
    }
  })
  return hosted.value
}

/** Later hosts keep the root under a symbol, and there merely reading `ctx.root` throws. */
function rootOf(ctx: Context): Context {
  return Reflect.get(ctx, Symbol.for('cordis.root')) ?? ctx.root
}

function host<T extends { close(): void }>(root: Context, name: string, value: T): Hosted<T> {
  const hosted: Hosted<T> = {
    value,
    users: 0,
    remove() {
      value.close()
      withdraw()
    },
  }
  const withdraw = root.provide(name, hosted)
  return hosted
}

import type { Context } from './types.ts'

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

import { createObserver } from '../observer/observer.ts'
import { listenToFeed } from '../platform/host/loop/feed.ts'
import { defineRow, NO_SETTINGS, say } from '../platform/host/row.ts'
import { observerConfig } from '../wire/observer/config.ts'

export const name = 'loopx-shadow-observer'

export const apply = defineRow(name, NO_SETTINGS, (ctx) => {
  const config = observerConfig(process.env)
  if (!config) return
  const observer = createObserver(config, process.env, say)
  listenToFeed(ctx, observer)
  ctx.effect(() => () => observer.flush())
})

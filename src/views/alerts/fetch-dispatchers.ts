// Loading undici replaces the dispatcher of every fetch in DSH's process, and with it DSH's proxy. Load this just before.
const SLOTS = [1, 2].map((version) => Symbol.for(`undici.globalDispatcher.${version}`))
const before = SLOTS.map((slot) => Reflect.get(globalThis, slot))

export function restoreFetchDispatchers(): void {
  for (const [index, slot] of SLOTS.entries()) Reflect.set(globalThis, slot, before[index])
}

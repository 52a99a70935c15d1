// Preloaded into the 0.1.5rc1 wheel. Its embedded file system ignores `withFileTypes`, so DSH cannot list its own agent
// presets and opens no conversation. This gives that one package a `readdir` that honours the option.
const { registerHooks } = require('node:module')

const MENDED = `
import * as fs from 'node:fs/promises'
export * from 'node:fs/promises'
export async function readdir(folder, options) {
  const entries = await fs.readdir(folder, options)
  if (!options?.withFileTypes) return entries
  const typed = async (name) => Object.assign(await fs.stat(folder + '/' + name), { name })
  return Promise.all(entries.map((entry) => (typeof entry === 'string' ? typed(entry) : entry)))
}`

// Programs that DSH starts must not load this file.
delete process.env.NODE_OPTIONS

registerHooks({
  resolve(specifier, context, next) {
    const mend = specifier === 'node:fs/promises' && context.parentURL?.includes('/dsh-agent-presets/')
    const url = `data:text/javascript,${encodeURIComponent(MENDED)}`
    return mend ? { url, format: 'module', shortCircuit: true } : next(specifier, context)
  },
})

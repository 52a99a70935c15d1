// Preloaded into the 0.2.1rc2 wheel, to mend two faults of its packing. See docs/compatibility.md.
const { registerHooks } = require('node:module')

// The workspace controller cannot find a package that the executable holds in another folder, and without that
// controller the web page has no workspaces.
const PACKAGE = '@deepseek-ai/dsh-host-directory-picker'
const COPY = `file:///snapshot/node/node_modules/@deepseek-ai/dsh/node_modules/${PACKAGE}-browse/node_modules/${PACKAGE}/lib/index.js`

// The upgrade of an older log names its worker by URL, and the executable finds an embedded worker only by path.
const WORKER_BY_PATH = `data:text/javascript,${encodeURIComponent(`
import { fileURLToPath } from 'node:url'
import threads from 'node:worker_threads'
export * from 'node:worker_threads'
export function Worker(entry, options) {
  return new threads.Worker(entry.protocol === 'file:' ? fileURLToPath(entry) : entry, options)
}`)}`

const MENDS = [
  { importer: 'dsh-api-workspace-controller', wants: PACKAGE, url: COPY },
  { importer: 'dsh-session-persistence-jsonl', wants: 'node:worker_threads', url: WORKER_BY_PATH },
]

// Programs that DSH starts must not load this file.
delete process.env.NODE_OPTIONS

registerHooks({
  resolve(specifier, context, next) {
    const mend = MENDS.find(({ importer, wants }) => specifier === wants && context.parentURL?.includes(importer))
    return mend ? { url: mend.url, format: 'module', shortCircuit: true } : next(specifier, context)
  },
})

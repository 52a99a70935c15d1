// Preloaded into the wheel host. In 0.2.1rc2 the workspace controller cannot find a package that the executable
// holds in another folder, and without that controller the web page has no workspaces. This points it at that copy.
const { registerHooks } = require('node:module')

const PACKAGE = '@deepseek-ai/dsh-host-directory-picker'
const COPY = `file:///snapshot/node/node_modules/@deepseek-ai/dsh/node_modules/${PACKAGE}-browse/node_modules/${PACKAGE}/lib/index.js`

// Programs that DSH starts must not load this file.
delete process.env.NODE_OPTIONS

registerHooks({
  resolve(specifier, context, next) {
    const missing = specifier === PACKAGE && context.parentURL?.includes('dsh-api-workspace-controller')
    return missing ? { url: COPY, format: 'module', shortCircuit: true } : next(specifier, context)
  },
})

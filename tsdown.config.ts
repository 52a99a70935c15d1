import { defineConfig } from 'tsdown'

const host = defineConfig({
  entry: {
    index: 'src/index.ts',
    'init-command': 'src/init/index.ts',
    driver: 'src/driver/index.ts',
    cli: 'src/cli/index.ts',
    autoresume: 'src/resume/index.ts',
    memory: 'src/memory/index.ts',
  },
  outDir: 'lib',
  platform: 'node',
  target: 'node22.19',
  fixedExtension: false,
  dts: false,
})

// Bundled alone, so that its one file shows everything that it can do.
const observer = defineConfig({ ...host, entry: { observer: 'src/observer/index.ts' } })

// DSH's page loads one classic script for each plugin, and lends it React through `require`.
const client = defineConfig({
  entry: { client: 'src/client/index.ts' },
  outDir: 'lib',
  platform: 'neutral',
  target: 'es2022',
  format: 'cjs',
  deps: { neverBundle: ['react', 'react/jsx-runtime'] },
  banner: "window.__ModuleLoader__.load({ id: 'dsh-loopx-plugin', factory(require) { const exports = {};",
  footer: 'return exports } })',
  dts: false,
})

export default [host, observer, client]

import license from 'rollup-plugin-license'
import { defineConfig } from 'tsdown'
import { CALL_NAMES } from './src/views/board/call-names.ts'

const forNode = defineConfig({
  outDir: 'lib',
  platform: 'node',
  target: 'node22.19',
  fixedExtension: false,
  dts: false,
})

// The libraries are bundled: DSH's start then loads only the parts in use, and adding the tarball needs no registry.
const host = defineConfig({
  ...forNode,
  entry: {
    index: 'src/rows/goalbar.ts',
    'init-command': 'src/rows/init.ts',
    driver: 'src/rows/driver.ts',
    board: 'src/rows/board.ts',
    cli: 'src/programs/cli/index.ts',
    autoresume: 'src/rows/autoresume.ts',
    memory: 'src/rows/memory.ts',
    alerts: 'src/rows/alerts.ts',
  },
  deps: { onlyBundle: false, onlyImport: [] },
  // DSH's start pays for each file and each byte that it loads, so what several rows use goes in one file.
  outputOptions: {
    codeSplitting: { groups: [{ name: 'shared', tags: ['$initial'], minShareCount: 2 }] },
    comments: { jsdoc: false, annotation: false },
    // One character beyond Latin-1 makes V8 hold a whole file at two bytes each. Names and lines stay, for the error log.
    minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
  },
  plugins: [
    {
      name: 'board-call-names',
      load: {
        filter: { id: /board[/\\]call-names\.ts$/ },
        handler: () => `export const CALL_NAMES = ${JSON.stringify(CALL_NAMES)}`,
      },
    },
    license({
      thirdParty: {
        allow: { test: '(MIT OR ISC OR Apache-2.0 OR BlueOak-1.0.0)', failOnUnlicensed: true, failOnViolation: true },
        output: 'lib/THIRD-PARTY-LICENSES.txt',
      },
    }),
  ],
})

// Bundled alone, so that its one file shows everything that it can do.
const observer = defineConfig({ ...forNode, entry: { observer: 'src/rows/observer.ts' }, deps: { onlyBundle: [] } })

// One file, which the installer copies beside the launcher. Its libraries are among the host's.
const companion = defineConfig({
  ...forNode,
  entry: { 'loopx-goal': 'src/programs/companion/index.ts' },
  fixedExtension: true,
  deps: { onlyBundle: false, onlyImport: [] },
  outputOptions: { codeSplitting: false },
})

// DSH's page loads one classic script for each plugin, and lends it React through `require`.
const client = defineConfig({
  entry: { client: 'src/programs/client/index.ts' },
  outDir: 'lib',
  platform: 'neutral',
  target: 'es2022',
  format: 'cjs',
  deps: { neverBundle: ['react', 'react/jsx-runtime'], onlyBundle: [] },
  banner: "window.__ModuleLoader__.load({ id: 'dsh-loopx-plugin', factory(require) { const exports = {};",
  footer: 'return exports } })',
  dts: false,
})

export default [host, observer, companion, client]

import { defineConfig } from 'tsdown'

export default defineConfig({
  entry: {
    index: 'src/index.ts',
    'init-command': 'src/init/index.ts',
    driver: 'src/driver/index.ts',
    cli: 'src/cli/index.ts',
    autoresume: 'src/resume/index.ts',
  },
  outDir: 'lib',
  platform: 'node',
  target: 'node22.19',
  fixedExtension: false,
  dts: false,
})

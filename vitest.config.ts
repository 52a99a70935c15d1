import { join } from 'node:path'
import { defineConfig } from 'vitest/config'
import { BaseSequencer, type TestSpecification } from 'vitest/node'

// A row that a test makes fail logs its frames under DSH_HOME, which must not be the developer's own.
const env = { DSH_HOME: join(import.meta.dirname, 'node_modules', '.cache', 'unit-dsh-home') }

/** The longest first. One of these that started late would leave a core idle at the end. */
const LONG_FILES = [
  ...[
    'verdict',
    'escapes',
    'goal',
    'night',
    'released-home',
    'goalbar',
    'queue',
    'providers',
    'resume',
    'boot',
    'runaway',
    'memory-tab',
    'terminal',
    'goal-record',
    'memory',
    'check',
  ].map((name) => `smoke/${name}`),
  ...[
    'companion/verbs',
    'runtime/survival',
    'proof/prove',
    'runtime/install',
    'cli/lifecycle',
    'companion/start',
    'runtime/installers',
    'companion/powershell',
  ],
]

class LongFilesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const long = LONG_FILES.flatMap((name) => files.filter(({ moduleId }) => moduleId.endsWith(`/${name}.test.ts`)))
    return [...new Set([...long, ...(await super.sort(files))])]
  }
}

// The limits only end a hung test: a busy two-core machine is several times slower than a quiet one.
export default defineConfig({
  test: {
    // One more than two cores, since a scenario often waits.
    maxWorkers: 3,
    sequence: { sequencer: LongFilesFirst },
    projects: [
      { test: { name: 'unit', env, include: ['test/**/*.test.{ts,tsx}'], testTimeout: 120_000, hookTimeout: 300_000 } },
      {
        test: {
          name: 'smoke',
          include: ['smoke/**/*.test.ts'],
          globalSetup: 'smoke/harness/global-setup.ts',
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
})

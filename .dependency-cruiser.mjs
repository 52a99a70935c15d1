// Imports run one way: rows -> views, work -> goal -> turns -> platform, and all may use wire.
// Queuing a message is a method call, not an import, so test/scripts/import-rules.test.ts keeps that to turns/.
/** Node's ways to start a process, reach a network or run something later. */
const ACTING_MODULES = 'child_process|cluster|worker_threads|net|tls|dgram|dns|https?|http2|timers|module|vm'
const npm = (names) => `(^|/node_modules/)(${names})(/|$)`

const rule = (name, from, to) => ({ name, severity: 'error', from, to })
/** Within src/, `folder` may import only itself, wire/ and what `allowed` matches. */
const layer = (folder, ...allowed) =>
  rule(
    `${folder.replace('/', '-')}-imports`,
    { path: `^src/${folder}/` },
    { path: '^src/', pathNot: [`${folder}/`, 'wire/', ...allowed].map((path) => `^src/${path}`) },
  )

export default {
  forbidden: [
    rule('no-cycles', {}, { circular: true }),
    rule('every-import-resolves', {}, { couldNotResolve: true }),
    rule('source-stays-in-src', { path: '^src/' }, { path: '^(test|smoke|scripts|bench)/' }),

    layer('rows', '(views|work|goal|turns|platform|memory|observer)/'),
    layer('views', '(goal|turns|platform)/'),
    layer('work', '(goal|turns|platform)/'),
    layer('goal', '(turns|platform)/'),
    layer('turns', 'platform/(host|system)/'),
    layer('memory', 'platform/'),
    layer('wire'),
    rule(
      'features-stay-apart',
      { path: '^src/((?:views|work)/[^/]+)/' },
      { path: '^src/(views|work)/', pathNot: '^src/$1/' },
    ),

    layer('platform'),
    layer('platform/system'),
    layer('platform/runtime', 'platform/system/'),
    layer('platform/host', 'platform/system/(dsh-home|environment|error-log|files|hash|language|waiting)\\.ts$'),
    layer('platform/loopx', 'platform/(runtime|system)/'),
    layer('platform/git', 'platform/(runtime|system)/'),
    layer('platform/copies', 'platform/(git|host|runtime|system)/'),
    layer('platform/saved-settings', 'platform/(host|system)/'),

    layer('programs/cli', '(views|work|goal|turns|platform)/'),
    layer('programs/companion', 'platform/(loopx|runtime|system)/'),
    layer('programs/client'),
    rule('browser-code-has-no-node', { path: '^src/(programs/client|wire)/' }, { dependencyTypes: ['core'] }),

    // Beside the feed, every row needs the guard round its `apply` and the host's types.
    layer(
      'observer',
      'platform/host/(loop/feed|row|types)\\.ts$',
      'platform/runtime/paths\\.ts$',
      'platform/system/(environment|hash)\\.ts$',
    ),
    rule(
      'observer-cannot-act',
      { path: '^src/(observer/|rows/observer\\.ts$)' },
      { path: ['^src/(turns|platform/loopx)/', npm('execa'), `^(node:)?(${ACTING_MODULES})(/|$)`], reachable: true },
    ),

    rule(
      'only-system-starts-processes',
      { path: '^src/', pathNot: '^src/platform/system/' },
      { path: ['^(node:)?(child_process|cluster)$', npm('execa')] },
    ),
    rule(
      'only-host-names-dsh',
      { path: '^src/', pathNot: '^src/(platform/host/|programs/client/index\\.tsx?$)' },
      { path: npm('@deepseek-ai') },
    ),
    rule('dsh-is-for-types-only', { path: '^src/' }, { path: npm('@deepseek-ai'), dependencyTypesNot: ['type-only'] }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
    },
  },
}

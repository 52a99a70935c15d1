// The machine that the scenario runs on. The Dockerfile and smoke-debian.ts each build it.
export const PACKAGES = ['python3', 'python3-pip', 'ca-certificates', 'git', 'bubblewrap']
export const HOST_VERSION = '0.2.1rc2'

export const UID = 1000
export const HOME = '/home/tester'
/** Holds bin/node. */
export const NODE = '/opt/node'
/** Holds the executable from DSH's runtime wheel. */
export const DSH = '/opt/dsh'
/** The scenario, the harness, pnpm and the packed plugin: see kit.ts. */
export const KIT = '/opt/kit'
export const PATH = `${NODE}/bin:${KIT}/node_modules/.bin:/usr/bin:/bin`

/** The offline phase covers this with an empty folder, which leaves a Python with no pip. */
export const SYSTEM_SITE = '/usr/lib/python3/dist-packages'

/** In this order: the second keeps the home that the first left. */
export const PHASES = ['online', 'offline'] as const
export type Phase = (typeof PHASES)[number]

export const scenario = (phase: Phase): string[] => [`${NODE}/bin/node`, `${KIT}/docker/scenario.ts`, phase]

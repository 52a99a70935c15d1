// Which of DSH's profiles load the plugin, read from their files so that DSH need not be installed.
import { join } from 'node:path'
import { z } from 'zod'
import manifest from '../../../package.json' with { type: 'json' }
import type { DoctorCheck } from '../../platform/runtime/checks.ts'
import { dshHome } from '../../platform/system/dsh-home.ts'
import type { Env } from '../../platform/system/environment.ts'
import { namesIn, parseJson, readText } from '../../platform/system/files.ts'

const ProfileManifest = z.object({ dsh: z.object({ profile: z.object({ bundles: z.array(z.unknown()) }) }) })
const PackageManifest = z.object({ version: z.string() })

export interface Profile {
  name: string
  /** Of the plugin; undefined when its files are missing. */
  version: string | undefined
}

const profilesDir = (env: Env): string => join(dshHome(env), 'profiles')

export async function profilesWithPlugin(env: Env): Promise<Profile[]> {
  const profiles: Profile[] = []
  for (const name of namesIn(profilesDir(env)).sort()) {
    const read = (...folder: string[]): Promise<string | undefined> =>
      readText(join(profilesDir(env), name, ...folder, 'package.json'))
    if (!parseJson(ProfileManifest, await read())?.dsh.profile.bundles.includes(manifest.name)) continue
    profiles.push({ name, version: parseJson(PackageManifest, await read('node_modules', manifest.name))?.version })
  }
  return profiles
}

export const profilesCheck: DoctorCheck = {
  id: 'profiles',
  async run({ env }) {
    const profiles = await profilesWithPlugin(env)
    if (profiles.length === 0) {
      const cure = 'Add it with: dsh plugin --profile web add <tarball or git URL>. Or set DSH_HOME as DSH has it.'
      return {
        status: 'warn',
        code: 'plugin_not_added',
        detail: `No profile in ${profilesDir(env)} has the plugin.`,
        cure,
      }
    }
    const detail = profiles.map(({ name, version }) => `${name} (${version ?? 'its files are missing'})`).join(', ')
    const broken = profiles.find(({ version }) => !version)
    if (!broken) return { status: 'ok', detail }
    return {
      status: 'fail',
      code: 'plugin_not_added',
      detail,
      cure: `Run: dsh plugin --profile ${broken.name} install`,
    }
  },
}

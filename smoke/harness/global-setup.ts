// Vitest runs this once before the scenarios, so that downloads and packing count against no test's time limit.
import { HOSTS, installedLoopx, packPlugin } from './index.ts'

export async function setup(): Promise<void> {
  await packPlugin()
  await installedLoopx()
  for (const host of HOSTS) await host.install()
}

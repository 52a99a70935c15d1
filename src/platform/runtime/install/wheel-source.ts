// Where the wheel of a new generation comes from, when we have kept none that will do.
import { join } from 'node:path'
import { asFailure } from '../../../wire/failure.ts'
import type { Managed } from '../receipt.ts'
import type { WheelSource } from './generation.ts'
import { fetchWheels, type InstallerContext, repackInstall } from './installers.ts'
import type { InstallOptions } from './options.ts'
import { formerInstalls } from './takeover.ts'
import { bestWheel, requireWheelhouse } from './wheels.ts'

export const describeWheelOrigin = (context: InstallerContext): string =>
  context.wheelhouse ? 'the wheelhouse' : 'the package index'

/** The wheelhouse or the index; failing that, a wheel that no receipt names, or the original plugin's LoopX. */
export async function findWheelSource(
  root: string,
  context: InstallerContext,
  options: InstallOptions,
  recorded: readonly Managed[],
): Promise<WheelSource> {
  const { upgrade, signal, loopxVersion } = options
  try {
    return await fetchSource(context, options)
  } catch (error) {
    if (upgrade || signal?.aborted) throw error
    // A wheel that a receipt names has been tried already, against its checksum.
    const kept = recorded.length === 0 ? keptSource(root, loopxVersion) : undefined
    if (kept) {
      options.note(`${asFailure(error).message} Using the wheel that an earlier install kept.`)
      return kept
    }
    const former = await formerSource(root, context, loopxVersion)
    if (!former) throw error
    options.note(`${asFailure(error).message} Using the LoopX that the original plugin installed.`)
    return former
  }
}

async function fetchSource(context: InstallerContext, options: InstallOptions): Promise<WheelSource> {
  const { indexUrl, loopxVersion, upgrade } = options
  const folder = context.wheelhouse ?? join(context.scratch, 'downloads')
  if (context.wheelhouse) {
    requireWheelhouse(folder)
  } else {
    options.onProgress?.('Downloading LoopX')
    await fetchWheels(context, folder, indexUrl, { loopxVersion, localFirst: !upgrade })
  }
  return { folder, wheel: bestWheel(folder, describeWheelOrigin(context), loopxVersion) }
}

function keptSource(root: string, pin: string | undefined): WheelSource | undefined {
  const folder = join(root, 'wheels')
  try {
    return { folder, wheel: bestWheel(folder, 'the runtime', pin) }
  } catch {
    return undefined
  }
}

/** A home that worked offline under the original plugin must work under ours. */
async function formerSource(
  root: string,
  context: InstallerContext,
  pin: string | undefined,
): Promise<WheelSource | undefined> {
  const folder = join(context.scratch, 'former')
  try {
    for (const site of formerInstalls(root)) await repackInstall(context, site, folder)
    return { folder, wheel: bestWheel(folder, 'the former install', pin) }
  } catch {
    return undefined
  }
}

// Most of a scenario's time goes to starting DSH and LoopX. These savings change nothing that either does.
import { globSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { execa } from 'execa'
import { installedLoopx, runFolder } from './artifacts.ts'

/** Writes a `loopx` command into `folder` that runs the installed LoopX, and imports it once for many calls. */
export async function preloadedLoopx(folder: string): Promise<string> {
  const python = join(dirname(await installedLoopx()), 'python')
  const source = readFileSync(join(import.meta.dirname, 'preloaded_loopx.py'), 'utf8')
  const command = join(folder, 'loopx')
  writeFileSync(command, `#!${python}\n${source}`, { mode: 0o755 })
  return command
}

/** LoopX's helper starts anew for each command in the sandbox, where it can read the compile cache but not add to it. */
async function compileHelper(): Promise<void> {
  const venv = dirname(dirname(await installedLoopx()))
  for (const handlers of globSync(join(venv, 'lib/*/site-packages/loopx/control_plane/effect_runtime_handlers.ts'))) {
    const lazy = [...readFileSync(handlers, 'utf8').matchAll(/import\("(\.[^"]+)"\)/g)].map(([, path]) => path)
    const urls = [handlers, ...lazy].map((path) => new URL(path, pathToFileURL(handlers)))
    const input = urls.map((url) => `import ${JSON.stringify(url)}`).join('\n')
    await execa(process.execPath, ['--input-type=module'], { input })
  }
}

/** For every process that this run starts from now on. The benchmarks do without. */
export async function quickenStarts(): Promise<void> {
  process.env.SMOKE_PRELOADED_LOOPX = await preloadedLoopx(runFolder())
  process.env.NODE_COMPILE_CACHE = join(runFolder(), 'compile-cache')
  await compileHelper()
}

// Scratch users for the installer's tests: real Python, pip and uv, and package indexes on loopback.
import { once } from 'node:events'
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import { basename, dirname, join } from 'node:path'
import { execa, execaSync } from 'execa'
import { onTestFinished } from 'vitest'
import { cached } from '../../../scripts/cache.mjs'
import { step, systemPython } from '../../../scripts/toolchain.mjs'
import { setUp } from '../../../src/platform/loopx/setup.ts'
import { launcherPath, runtimeDir } from '../../../src/platform/runtime/paths.ts'
import { readReceipt } from '../../../src/platform/runtime/receipt.ts'
import { scratch, write } from './scratch.ts'

export const PYTHON = systemPython()
const STDLIB = execaSync(PYTHON, ['-IS', '-c', 'import os; print(os.path.dirname(os.__file__))']).stdout

/** A copy of the system's Python in `prefix` with no pip, no ensurepip and no pip wheel, as on a minimal Debian. */
export function barePython(prefix) {
  const python = join(prefix, 'bin', 'python3')
  const lib = join(prefix, 'lib', basename(STDLIB))
  for (const folder of [dirname(python), lib]) mkdirSync(folder, { recursive: true })
  copyFileSync(realpathSync(PYTHON), python)
  for (const name of readdirSync(STDLIB).filter((name) => !/^(ensurepip|(site|dist)-packages)$/.test(name))) {
    const from = join(STDLIB, name)
    if (!name.startsWith('_sysconfigdata')) symlinkSync(from, join(lib, name))
    else write(join(lib, name), `${readFileSync(from)}\nbuild_time_vars["WHEEL_PKG_DIR"] = ""\n`)
  }
  return python
}

/** A folder that holds the wheel of a recent pip. */
export const pipWheel = () =>
  cached('pip-25.2', (folder) => step(PYTHON, ['-m', 'pip', 'download', '--dest', folder, 'pip==25.2']))

/** A folder that holds the `uv` command. */
export const uvFolder = async () =>
  join(
    await cached('uv-0.9.5', (folder) => step(PYTHON, ['-m', 'pip', 'install', '--target', folder, 'uv==0.9.5'])),
    'bin',
  )

/** A user with an empty home, whose index is a closed port unless a test gives another. */
export function newUser({ pip = true, env: added = {} } = {}) {
  const home = scratch()
  const env = {
    HOME: home,
    PATH: join(home, 'bin'),
    PYTHON_BIN: pip ? PYTHON : barePython(join(home, 'python')),
    PIP_CONFIG_FILE: '/dev/null',
    PIP_INDEX_URL: 'http://127.0.0.1:1/simple',
    PIP_RETRIES: '0',
    ...added,
  }
  const root = runtimeDir(env)
  const wheels = join(home, 'wheels')
  const online = (options = {}) => setUp({ env, ...options })
  return {
    home,
    env,
    root,
    wheels,
    online,
    offline: (options = {}) => online({ wheelhouse: wheels, ...options }),
    receipt: () => readReceipt(root),
    site: async () => join(root, 'gen', readReceipt(root).loopx.generation, 'site'),
    version: async () => (await execa(launcherPath(env), ['--version'], { env, extendEnv: false })).stdout,
    stages: () => readdirSync(root).filter((name) => name.startsWith('stage-')),
  }
}

/** Answers as a simple index that offers the wheels in `folder`. */
export const offering = (folder) => (req, res) => {
  const name = basename(req.url)
  if (name.endsWith('.whl')) return res.end(readFileSync(join(folder, name)))
  const files = existsSync(folder)
    ? readdirSync(folder).filter((file) => file.startsWith(`${name.replaceAll('-', '_')}-`))
    : []
  res
    .writeHead(200, { 'content-type': 'text/html' })
    .end(files.map((file) => `<a href="/${file}">${file}</a>`).join(''))
}

/** A server on loopback. `url` is its index, with a password. */
export async function serve(handler, create = createServer) {
  const requests = []
  const server = create((req, res) => {
    requests.push(req)
    handler(req, res)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    server.closeAllConnections()
    server.close()
  })
  const address = `127.0.0.1:${server.address().port}`
  return { address, url: `http://me:hunter2@${address}/simple`, requests }
}

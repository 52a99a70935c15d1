import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { systemPython } from '../../scripts/toolchain.mjs'
import { LOOPX_VERSION, wheelhouse } from '../../smoke/harness/artifacts.ts'
import { download } from '../../src/runtime/pip.ts'
import { scratch, write } from './scratch.ts'

const WHEEL = `loopx-${LOOPX_VERSION}-py3-none-any.whl`
const page = (name) => (_, res) => res.writeHead(200, { 'content-type': 'text/html' }).end(`<a href="/${name}">x</a>`)

/** Real pip against an index on loopback. Resolves with the files, or the failure. */
async function downloadFrom(handler, added = {}) {
  const server = createServer(handler)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const at = scratch()
  const pip = { python: systemPython(), scratch: at, env: { HOME: at, PIP_CONFIG_FILE: '/dev/null', ...added } }
  return download(pip, join(at, 'got'), `http://me:hunter2@127.0.0.1:${server.address().port}/simple`).then(
    () => readdirSync(join(at, 'got')),
    (failure) => failure,
  )
}

test('downloads in spite of settings meant for other installs', async () => {
  const wheel = readFileSync(join(await wheelhouse(), WHEEL))
  const index = (req, res) => (req.url.endsWith('.whl') ? res.end(wheel) : page(WHEEL)(req, res))
  const settings = { PIP_REQUIRE_VIRTUALENV: '1', PIP_NO_BINARY: ':all:', PIP_USER: '1' }
  expect(await downloadFrom(index, settings)).toEqual([WHEEL])
})

test.each([
  ['refuses the password', (_, res) => res.writeHead(403).end(), 'index_unreachable', /credentials/],
  ['is down', (_, res) => res.writeHead(503).end(), 'index_unreachable', /server error/],
  ['lags behind', page('loopx-0.5.2-py3-none-any.whl'), 'version_unavailable', /only 0\.5\.2/],
])('an index that %s is named, and its password is not', async (_, handler, code, cause) => {
  const failure = await downloadFrom(handler)
  expect(failure).toMatchObject({ code, message: expect.stringMatching(cause) })
  expect(failure.line).not.toContain('hunter2')
})

test('a constraint and require-hashes are obeyed by name', async () => {
  const constraint = { PIP_CONSTRAINT: write(join(scratch(), 'c.txt'), 'loopx==0.1.0\n') }
  expect((await downloadFrom(page(WHEEL), constraint)).line).toMatch(/constraint.*\[pip_policy\]/)
  expect((await downloadFrom(page(WHEEL), { PIP_REQUIRE_HASHES: '1' })).line).toMatch(/require-hashes.*\[pip_policy\]/)
})

// What the package declares, and the rules that a release is held to.
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import semver from 'semver'
import { describe, expect, onTestFinished, test } from 'vitest'
import { parse } from 'yaml'
import { verifyAsset, writeChecksum } from '../scripts/release/asset.ts'
import { hostDependencies, strayFiles } from '../scripts/release/contents.ts'
import { catalogueEntry } from '../scripts/release/texts.ts'
import { asSemver, DSH_RELEASES, NEWEST_LOOPX, OLDEST_LOOPX } from '../smoke/matrix/cells.ts'
import { acceptsLoopx, LOOPX_REQUIREMENT } from '../src/platform/runtime/versions.ts'
import { scratch, write } from './platform/runtime/scratch.ts'

const manifest = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'))

describe.each([['engines.dsh', manifest.engines.dsh], ...Object.entries(manifest.peerDependencies)])(
  '%s',
  (_, range) => {
    const dshAdmits = (version) => semver.satisfies(version, range, { includePrerelease: true })

    // A package manager admits a prerelease only where the range names one of the same version.
    test.each(DSH_RELEASES.map(asSemver))("admits %s by DSH's rule and by npm's", (version) => {
      expect([dshAdmits(version), semver.satisfies(version, range)]).toEqual([true, true])
    })

    test('lets the releases between and after them load, and no earlier one', () => {
      const releases = ['0.1.0-rc.7', '0.1.7-rc.2', '0.2.1-alpha.1', '0.2.2-rc.3', '1.0.0']
      expect(releases.filter((version) => !dshAdmits(version))).toEqual(['0.1.0-rc.7'])
    })
  },
)

test("each row has a title, a description and an icon for DSH's Plugins page, in both languages", () => {
  const { resolve } = createRequire(import.meta.url)
  const [{ insert }] = parse(readFileSync(new URL('../cordis.patch.yml', import.meta.url), 'utf8'))
  for (const { name } of insert) {
    expect(readFileSync(resolve(`${name}/icon`), 'utf8')).toMatch(/^<svg/)
    const metaIn = (language) => JSON.parse(readFileSync(resolve(`${name}/locale/${language}.json`), 'utf8')).meta
    expect(metaIn('en')).toEqual({ title: expect.any(String), description: expect.stringMatching(/\.$/) })
    expect(metaIn('zh')).toEqual({ title: expect.any(String), description: expect.stringMatching(/。$/) })
  }
})

test('the matrix starts at the oldest accepted LoopX, and ends at an accepted one', () => {
  expect(LOOPX_REQUIREMENT).toContain(`>=${OLDEST_LOOPX},`)
  expect(acceptsLoopx(NEWEST_LOOPX)).toBe(true)
})

test("no install of ours brings a copy of DSH's packages, and each way to declare one is seen", () => {
  expect(hostDependencies(manifest)).toEqual([])
  const name = '@deepseek-ai/cordis'
  for (const declared of [
    { dependencies: { [name]: '4' } },
    { dependencies: { cordis: `npm:${name}@4` } },
    { optionalDependencies: { [name]: '4' } },
    { bundleDependencies: [name] },
    { peerDependencies: { [name]: '4' } },
  ]) {
    expect(hostDependencies(declared), JSON.stringify(declared)).toHaveLength(1)
  }
})

test('anything in a tarball but the product is named', () => {
  const code = ['lib/client.cjs', 'lib/loopx-goal.mjs', 'shell/caches.sh', 'python/agent_memory/search/__init__.py']
  const product = ['package.json', 'README.zh.md', ...code]
  const strays = ['test/fixtures/a.json', 'python/test_scan.py', 'python/tests/kit.py', 'lib/a.test.js', '.npmrc']
  expect(strayFiles([...product, ...strays])).toEqual(strays)
})

test('the catalogue entry is named after the repository, and points at the tagged asset', () => {
  const { file, text } = catalogueEntry({ repo: 'owner/name', version: '1.2.3', file: 'p-1.2.3.tgz' })
  expect(file).toBe('owner__name.yml')
  expect(parse(text).tarball).toBe('https://github.com/owner/name/releases/download/v1.2.3/p-1.2.3.tgz')
})

test('an uploaded asset passes only if it is the tarball that was checked', async () => {
  const server = createServer(({ url }, response) => {
    if (url === '/moved') response.writeHead(302, { location: '/same' }).end()
    else if (url === '/cut') response.writeHead(200, { 'content-length': 9 }).write('by', () => response.destroy())
    else if (url === '/missing') response.writeHead(404).end()
    else response.end(url === '/same' ? 'bytes' : 'other bytes')
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close())
  const host = `127.0.0.1:${server.address().port}`
  const tarball = write(join(scratch(), 'p.tgz'), 'bytes')
  const verify = (path) => verifyAsset(`http://${host}${path}`, tarball)
  await expect(verify('/same')).rejects.toThrow('Run `npm run release:check` first')

  const sum = createHash('sha256').update('bytes').digest('hex')
  writeChecksum(tarball)

  expect(readFileSync(`${tarball}.sha256`, 'utf8')).toBe(`${sum}  p.tgz\n`)
  expect(await verify('/moved')).toBe(sum)
  await expect(verify('/other')).rejects.toThrow(`not ${sum}`)
  await expect(verify('/missing')).rejects.toThrow('HTTP 404')
  await expect(verify('/cut')).rejects.toThrow('Could not download')
  for (const address of ['p.tgz', `http://user:secret@${host}/same`]) {
    await expect(verifyAsset(address, tarball)).rejects.toThrow('public http or https URL')
  }
})

import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'

export const makeFolder = () => realpathSync(mkdtempSync(join(tmpdir(), 'dsh-loopx-')))

/** A folder that goes when the test ends. */
export function scratch() {
  const folder = makeFolder()
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

export function write(path, text, mode = 0o644) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text, { mode })
  return path
}

export const script = (path, body) => write(path, `#!/bin/sh\n${body}\n`, 0o755)

#!/usr/bin/env node
// Only the version check is here, in plain syntax: an old Node would fail on the rest before it could say why.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)

if (major > 22 || (major === 22 && minor >= 19)) {
  import('./main.ts').then(({ runCli }) => runCli())
} else {
  const message = `dsh-loopx needs Node.js 22.19 or newer, and this is ${process.versions.node}.`
  const hint = 'Put a newer Node.js (24 is a good choice) first on PATH.'
  if (process.argv.includes('--json')) {
    console.log(JSON.stringify({ schema: 1, ok: false, error: { code: 'node_too_old', message, hint } }))
  } else {
    console.error(`${message} ${hint} [node_too_old]`)
  }
  process.exitCode = 1
}

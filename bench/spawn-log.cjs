// Preloaded into DSH: notes the start and end of each child process in the file that BENCH_SPAWN_LOG names.
const { subscribe } = require('node:diagnostics_channel')
const { appendFileSync } = require('node:fs')

const file = process.env.BENCH_SPAWN_LOG
// Children inherit the preload, and only DSH's own are wanted.
delete process.env.BENCH_SPAWN_LOG

if (file) {
  let count = 0
  subscribe('child_process', ({ process: child }) => {
    const id = `${process.pid}-${count++}`
    const start = Date.now()
    const note = (entry) => appendFileSync(file, `${JSON.stringify({ id, ...entry })}\n`)
    child.once('spawn', () => note({ start, args: child.spawnargs.map((arg) => arg.slice(0, 200)) }))
    child.once('exit', () => note({ end: Date.now() }))
  })
}

// What a check printed, as plain text of bounded size.
import { createReadStream } from 'node:fs'
import { text as readAll } from 'node:stream/consumers'
import { stripVTControlCharacters } from 'node:util'
import type { ShellResult, ShellStream } from '../../../platform/host/shell.ts'
import { discardLeftover } from '../../../platform/system/files.ts'

export const MAX_OUTPUT_BYTES = 2_000_000
const CUT_LINE = '[… lines left out …]\n'

interface Output {
  output: string
  isCut: boolean
}

/** Also removes the shell's spill files, which are not redacted. */
export async function takeOutput({ stdout, stderr }: ShellResult): Promise<Output> {
  // In bash the check prints all to stdout. In PowerShell the two streams share the room.
  const room = stdout.truncated && stderr.truncated ? MAX_OUTPUT_BYTES / 2 : MAX_OUTPUT_BYTES
  const [out, err] = await Promise.all([takeStream(stdout, room), takeStream(stderr, room)])
  const between = out.output && err.output && !out.output.endsWith('\n') ? '\n' : ''
  const whole = Buffer.from(`${out.output}${between}${err.output}`)
  const isTooLong = whole.length > MAX_OUTPUT_BYTES + 2 * Buffer.byteLength(CUT_LINE)
  const text = isTooLong ? joinEnds(whole, whole, MAX_OUTPUT_BYTES) : whole.toString()
  // A lone CR redraws a line, so what follows it starts one.
  const output = stripVTControlCharacters(text).replace(/\r+\n?/g, '\n')
  return { output, isCut: isTooLong || out.isCut || err.isCut }
}

async function takeStream({ text, truncated, spillPath }: ShellStream, room: number): Promise<Output> {
  if (!truncated) return { output: text, isCut: false }
  const start = spillPath ? await readAll(createReadStream(spillPath, { end: room })).catch(() => '') : ''
  if (spillPath) await discardLeftover(spillPath)
  if (start && Buffer.byteLength(start) <= room) return { output: start, isCut: false }
  return { output: joinEnds(Buffer.from(start), Buffer.from(text), room), isCut: true }
}

/** Whole lines only: half a secret would not be known for one. */
function joinEnds(start: Buffer, end: Buffer, room: number): string {
  const first = start.subarray(0, start.subarray(0, room / 2).lastIndexOf('\n') + 1)
  const lineBreak = end.indexOf('\n', Math.max(0, end.length - room / 2))
  return `${first}${CUT_LINE}${lineBreak < 0 ? '' : end.subarray(lineBreak + 1)}`
}

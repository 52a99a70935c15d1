// The tasks of `run` and `queue`: typed, in files, or on standard input. One that cannot be used whole is refused.
import { createReadStream, existsSync, globSync } from 'node:fs'
import { addAbortSignal, type Readable } from 'node:stream'
import { typedPath } from '../../platform/system/environment.ts'
import { decodeText } from '../../platform/system/files.ts'
import { MAX_TASK_CHARS } from '../../wire/branches/branch.ts'
import { Failure } from '../../wire/failure.ts'
import { formatNumber } from '../../wire/format.ts'
import { usageFailure } from './output.ts'
import type { Call } from './verb.ts'

const STDIN = '-'
/** A line break in UTF-16, with its CR, is the longest that a character can be. */
const MAX_BYTES = 4 * MAX_TASK_CHARS + 1024

export async function readTasks(
  verb: string,
  { operand, options: { file }, env, signal }: Omit<Call, 'progress'>,
  platform = process.platform,
): Promise<string[]> {
  if (Boolean(operand) === Boolean(file)) throw usageFailure(`${verb} takes either a task or --file.`, verb)
  if (operand && operand !== STDIN) return [checked(operand, 'The task')]
  const names = (file ?? [STDIN]).flatMap((typed) => expand(typedPath(typed, env) ?? typed, platform))
  const tasks: string[] = []
  for (const name of new Set(names)) {
    const label = name === STDIN ? 'standard input' : JSON.stringify(name)
    const bytes = await readAll(addAbortSignal(signal, name === STDIN ? process.stdin : createReadStream(name)), label)
    tasks.push(checked(decodeText(bytes, label), `The task in ${label}`))
  }
  return tasks
}

/** The shells of Windows leave a pattern to the program. */
function expand(name: string, platform: NodeJS.Platform): string[] {
  if (name === STDIN || existsSync(name)) return [name]
  const found = globSync(platform === 'win32' ? name.replaceAll('\\', '/') : name)
  return found.length > 0 ? found.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })) : [name]
}

async function readAll(stream: Readable, label: string): Promise<Buffer> {
  let bytes = Buffer.alloc(0)
  try {
    for await (const chunk of stream) {
      bytes = Buffer.concat([bytes, chunk])
      if (bytes.length > MAX_BYTES) break
    }
  } catch (error) {
    const message = `Cannot read ${label} (${(error as NodeJS.ErrnoException).code}).`
    throw new Failure('task_unreadable', message, 'Name a text file that exists.')
  }
  if (bytes.length > MAX_BYTES) throw tooLong(`The task in ${label}`)
  return bytes
}

function checked(text: string, subject: string): string {
  const task = text.replace(/\r\n?/g, '\n').trim()
  if (!/[^\s\p{Cc}\p{Cf}]/u.test(task))
    throw new Failure('task_unreadable', `${subject} is empty.`, 'Write the task there.')
  if (task.length > MAX_TASK_CHARS) throw tooLong(subject)
  return task
}

function tooLong(subject: string): Failure {
  const message = `${subject} is longer than ${formatNumber(MAX_TASK_CHARS)} characters.`
  return new Failure('too_large', message, 'Commit it as a file, and name that in the task.')
}

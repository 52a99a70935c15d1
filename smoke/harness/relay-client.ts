// The player's end of the relay. It sends the reply on its standard input, if there is one, and prints the next request.
import { existsSync, readFileSync } from 'node:fs'
import { text as readAll } from 'node:stream/consumers'
import { z } from 'zod'
import { replaceFile } from '../../src/platform/system/files.ts'
import { relayFiles } from './relay.ts'
import { waitFor } from './wait.ts'

const USAGE = `Usage: node relay-client.ts FOLDER next     prints the request that waits for an answer
       node relay-client.ts FOLDER reply    answers it with the JSON on standard input, and prints the next
A reply is {"text": "..."}, or {"text": "optional", "tools": [{"name": "...", "args": {...}}]}.`
/** Agents' shells cut longer output. */
const MAX_PRINTED_CHARS = 25_000

const Call = z.strictObject({ name: z.string(), args: z.record(z.string(), z.unknown()) })
const Reply = z.union([
  z.strictObject({ text: z.string().optional(), tools: z.array(Call).min(1) }),
  z.strictObject({ text: z.string() }),
])

function fail(message: string): never {
  console.error(`${message}\n${USAGE}`)
  process.exit(2)
}

const [folder, action] = process.argv.slice(2)
if (!folder || (action !== 'next' && action !== 'reply')) fail('Give a folder and an action.')
const files = relayFiles(folder)
let n = 1
while (existsSync(files.reply(n))) n += 1

if (action === 'reply') {
  if (!existsSync(files.request(n))) fail('No request waits for an answer.')
  const reply = await readAll(process.stdin)
    .then((text) => Reply.parse(JSON.parse(text)))
    .catch((error) => fail(`Nothing was sent: ${error instanceof z.ZodError ? z.prettifyError(error) : error.message}`))
  await replaceFile(files.reply(n), JSON.stringify(reply))
  n += 1
}

await waitFor(() => existsSync(files.request(n)) || existsSync(files.over), { timeoutMs: Number.POSITIVE_INFINITY })
const request = existsSync(files.request(n)) ? readFileSync(files.request(n), 'utf8') : 'There are no more requests.'
console.log(request.length > MAX_PRINTED_CHARS ? `The request is long. Read all of ${files.request(n)}` : request)

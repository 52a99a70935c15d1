// Lets any model or person answer a real DSH's requests, through files in one folder. relay-client.ts is the other end.
import { existsSync } from 'node:fs'
import { mkdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { replaceFile } from '../../src/platform/system/files.ts'
import type { ModelMessage, ModelRequest, Reply, Script } from './model.ts'
import { waitFor } from './wait.ts'

export const relayFiles = (folder: string) => ({
  request: (n: number): string => join(folder, `request-${n}.txt`),
  reply: (n: number): string => join(folder, `reply-${n}.json`),
  over: join(folder, 'over'),
})

export interface Relay {
  script: Script
  /** Says that the next request is of another conversation, so it is shown whole. */
  forget(): void
  close(): Promise<void>
}

export async function openRelay(folder: string): Promise<Relay> {
  await mkdir(folder, { recursive: true })
  const files = relayFiles(folder)
  if (existsSync(files.request(1))) throw new Error(`${folder} holds an earlier relay's files. Give an empty folder.`)
  let count = 0
  let before: ModelRequest | undefined
  let waiting: Promise<Reply> | undefined

  async function ask(request: ModelRequest): Promise<Reply> {
    count += 1
    const reply = files.reply(count)
    const text = renderRequest(request, before)
    before = request
    await replaceFile(files.request(count), text)
    await waitFor(() => existsSync(reply), { timeoutMs: Number.POSITIVE_INFINITY })
    waiting = undefined
    return JSON.parse(await readFile(reply, 'utf8'))
  }

  return {
    script(request) {
      // DSH repeats a request that a slow player leaves waiting, and the player should answer it once.
      if (!waiting || !isDeepStrictEqual(request.messages, before?.messages)) waiting = ask(request)
      return waiting
    },
    forget() {
      before = undefined
    },
    close: () => replaceFile(files.over, ''),
  }
}

/** All of a request, or what it adds to the one before, which the reader still has. */
export function renderRequest(request: ModelRequest, before: ModelRequest | undefined): string {
  const { system, messages, raw } = request
  const continues = before?.messages.every((message, n) => isDeepStrictEqual(message, messages[n]))
  if (before && continues) {
    const added = messages.slice(before.messages.length).filter(({ role }) => role !== 'assistant')
    return [...(system === before.system ? [] : [`[system]\n${system}`]), ...added.map(renderMessage)].join('\n\n')
  }
  const tools = ((raw as { tools?: unknown[] }).tools ?? []).map((tool) => JSON.stringify(tool)).join('\n')
  const head = ['A whole request follows. Forget any earlier one.', `[system]\n${system}`, `[tools]\n${tools}`]
  return [...head, ...messages.map(renderMessage)].join('\n\n')
}

function renderMessage({ role, text, toolCalls }: ModelMessage): string {
  return `[${role === 'tool' ? 'tool result' : role}]\n${text}${toolCalls ? `\n${JSON.stringify(toolCalls)}` : ''}`
}

// The two wire protocols: OpenAI-style chat completions (DSH 0.1.0) and Anthropic-style messages (0.1.7 on).

export interface ModelMessage {
  role: 'user' | 'assistant' | 'tool'
  text: string
  toolCalls?: { name: string; args: Record<string, unknown> }[]
}

/** One request, the same whichever protocol carried it. `raw` is the body as DSH sent it. */
export interface ModelRequest {
  system: string
  messages: ModelMessage[]
  tools: string[]
  raw: unknown
}

/** `input` leaves out the cached tokens. */
export interface Usage {
  input: number
  cached: number
  output: number
}

export interface ToolCall {
  id: string
  name: string
  args: string
}

/** `answer`, `toolCalls` and `unfinished` return the text of an event stream. */
export interface Protocol {
  path: string
  read(body: unknown): ModelRequest
  answer(text: string, finish: string, usage: Usage): string
  toolCalls(calls: ToolCall[], text: string, usage: Usage): string
  unfinished(text: string): string
}

type Content = string | Block[] | null | undefined

interface Block {
  type: string
  text?: string
  name?: string
  input?: Record<string, unknown>
  content?: Content
}

interface ChatBody {
  messages: { role: string; content: Content; tool_calls?: { function: { name: string; arguments: string } }[] }[]
  tools?: { function: { name: string } }[]
}

interface MessagesBody {
  system?: Content
  messages: { role: string; content: Content }[]
  tools?: { name: string }[]
}

const isSystem = ({ role }: { role: string }) => role === 'system' || role === 'developer'
const blocksOf = (content: Content): Block[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? [])
const textOf = (content: Content): string =>
  blocksOf(content)
    .flatMap((block) => (block.type === 'text' ? [block.text] : []))
    .join('\n')

function parseArgs(text: string): Record<string, unknown> {
  try {
    return JSON.parse(text)
  } catch {
    // A script may send broken arguments on purpose, and DSH echoes them back.
    return {}
  }
}

const chunk = (delta: object, finish: string | null = null, usage?: object) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: finish }], usage })}\n\n`

function lastChunk(finish: string, { input, cached, output }: Usage): string {
  const usage = { prompt_tokens: input + cached, prompt_cache_hit_tokens: cached, completion_tokens: output }
  return `${chunk({}, finish, usage)}data: [DONE]\n\n`
}

export const chatCompletions: Protocol = {
  path: '/chat/completions',
  read(raw) {
    const body = raw as ChatBody
    const history = body.messages.filter((message) => !isSystem(message))
    return {
      system: textOf(body.messages.filter(isSystem).flatMap(({ content }) => blocksOf(content))),
      messages: history.map(({ role, content, tool_calls }) => ({
        role: role as ModelMessage['role'],
        text: textOf(content),
        ...(tool_calls?.length && {
          toolCalls: tool_calls.map((call) => ({ name: call.function.name, args: parseArgs(call.function.arguments) })),
        }),
      })),
      tools: (body.tools ?? []).map((tool) => tool.function.name),
      raw,
    }
  },
  answer: (text, finish, usage) => chunk({ content: text }) + lastChunk(finish, usage),
  toolCalls(calls, text, usage) {
    const all = calls.map(({ id, name, args }, index) => ({
      index,
      id,
      type: 'function',
      function: { name, arguments: args },
    }))
    return (text && chunk({ content: text })) + chunk({ tool_calls: all }) + lastChunk('tool_calls', usage)
  },
  unfinished: (text) => chunk({ content: text }),
}

const event = (type: string, data: object = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`
const opening = ({ input, cached }: Usage) =>
  event('message_start', {
    message: {
      id: 'scripted',
      type: 'message',
      role: 'assistant',
      content: [],
      usage: { input_tokens: input, cache_read_input_tokens: cached },
    },
  })
const openBlock = (index: number, block: object, delta: object) =>
  event('content_block_start', { index, content_block: block }) + event('content_block_delta', { index, delta })
const openText = (text: string) => openBlock(0, { type: 'text', text: '' }, { type: 'text_delta', text })
const closeBlock = (index: number) => event('content_block_stop', { index })
const closing = (reason: string, { output }: Usage) =>
  event('message_delta', { delta: { stop_reason: reason }, usage: { output_tokens: output } }) + event('message_stop')
const STOP_REASONS: Record<string, string> = { stop: 'end_turn', length: 'max_tokens' }

/** This protocol packs neighbouring user messages and tool results into one message; scripts see them apart. */
function unpack({ role, content }: MessagesBody['messages'][number]): ModelMessage[] {
  const blocks = blocksOf(content)
  if (role === 'assistant') {
    const calls = blocks.filter(({ type }) => type === 'tool_use')
    const toolCalls = calls.map(({ name = '', input = {} }) => ({ name, args: input }))
    return [{ role, text: textOf(blocks), ...(toolCalls.length > 0 && { toolCalls }) }]
  }
  return blocks.flatMap((block): ModelMessage[] => {
    if (block.type === 'tool_result') return [{ role: 'tool', text: textOf(block.content) }]
    return block.type === 'text' ? [{ role: 'user', text: block.text ?? '' }] : []
  })
}

export const messages: Protocol = {
  path: '/messages',
  read(raw) {
    const body = raw as MessagesBody
    // A prompt that changes in mid-conversation arrives as a further system message inside the history.
    const prompts = [body.system, ...body.messages.filter(isSystem).map(({ content }) => content)]
    return {
      system: textOf(prompts.flatMap(blocksOf)),
      messages: body.messages.filter((message) => !isSystem(message)).flatMap(unpack),
      tools: (body.tools ?? []).map(({ name }) => name),
      raw,
    }
  },
  answer: (text, finish, usage) =>
    opening(usage) + openText(text) + closeBlock(0) + closing(STOP_REASONS[finish] ?? finish, usage),
  toolCalls(calls, text, usage) {
    const blocks = calls.map(({ id, name, args }, n) => {
      const index = text ? n + 1 : n
      const delta = { type: 'input_json_delta', partial_json: args }
      return openBlock(index, { type: 'tool_use', id, name, input: {} }, delta) + closeBlock(index)
    })
    return opening(usage) + (text && openText(text) + closeBlock(0)) + blocks.join('') + closing('tool_use', usage)
  },
  unfinished: (text) => opening({ input: 10, cached: 0, output: 0 }) + openText(text),
}

/** The size of what the model reads. DSH's other fields, such as its upload of the log, are not prompt. */
export function promptBytes({ raw }: ModelRequest): number {
  const { system, tools, messages } = raw as Record<string, unknown>
  return Buffer.byteLength(JSON.stringify({ system, tools, messages }))
}

// The parts of DSH that we touch, written structurally: they span hosts whose own declarations disagree.

export interface MessageSource {
  kind: string
  plugin?: string
  name?: string
  form?: string
  summary?: string
  callId?: string
  sections?: unknown
}

export interface ContentBlock {
  type: string
  text?: string
  isError?: boolean
  /** Of a tool's call. */
  id?: string
  name?: string
  arguments?: string
  /** Of a tool's result. */
  content?: readonly ContentBlock[]
}

export interface Message {
  id: string
  role: 'user'
  content: readonly ContentBlock[]
  source: MessageSource
}

export interface SessionEvent {
  type: string
  seq: number
  time: number
  data: unknown
}

export interface SessionHeader {
  version: number
  id: string
  createdAt?: number
  cwd?: string
  origin?: string
  parentSession?: string
  /** Before DSH 0.1.5: how many events a fork copied from its parent. */
  seedLength?: number
}

export interface Session {
  id: string
  header: SessionHeader
  /** Before DSH 0.1.5. */
  events?: readonly SessionEvent[]
  snapshotEvents?(): readonly SessionEvent[]
  ownEvents?(): readonly SessionEvent[]
}

export interface Agent {
  id: string
  session: Session
  status: 'idle' | 'running'
  inbox: {
    nextTurn: readonly Message[]
    nextStep: readonly Message[]
    remove(id: string): boolean
  }
  followup(message: Message): void
  /** Joins the next step and wakes the agent. */
  steer(message: Message): void
  /** Joins the next step without waking the agent. */
  inject(message: Message): void
  cancel(cause: { kind: 'hook'; reason: string }, options: { keepInbox: boolean }): void
  whenIdle(): Promise<void>
  /** Holds an idle agent. Throws at once when it is busy. */
  runMaintenance<T>(job: (signal: AbortSignal) => Promise<T>): Promise<T>
}

/** A Cordis context. Whatever is registered on it is removed when its row unloads. */
export interface Context {
  root: Context
  get(service: string): unknown
  provide(service: string, value: unknown): () => void
  inject(services: readonly string[], callback: (ctx: Context) => void): unknown
  on(event: string, listener: (...args: never[]) => unknown, options?: { prepend?: boolean }): () => void
  effect(setup: () => () => unknown): () => void
}
